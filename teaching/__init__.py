"""Tools for a course: checking a model, explaining a position, tracing a search."""
