"""Figures, tables and pages from the finished numbers of `results.json`. Computes nothing."""
