"""The questions: each a plan of trials, and the summary of their results as plain data."""
