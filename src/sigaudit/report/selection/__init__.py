"""The report of the study of selection."""
