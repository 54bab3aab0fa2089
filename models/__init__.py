"""The puzzle and the ways to state it. Nothing here searches."""
