"""Figures, tables and pages from the typed content of `results.json`. Computes nothing."""
