"""The report of predictions."""
