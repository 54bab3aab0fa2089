"""Constraint and SAT modelling on N-Queens."""
