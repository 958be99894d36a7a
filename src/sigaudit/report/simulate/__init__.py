"""The report of a simulated cohort."""
