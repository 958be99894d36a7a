"""Survival statistics with typed results. docs/methods.md has the formulas."""
