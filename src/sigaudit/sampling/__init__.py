"""Folds, shuffles and simulated cohorts."""
