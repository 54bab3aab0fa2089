"""Comparing backends: the cross-check, studies and their reports."""
