"""The report of a study plan."""
