"""The questions: each a plan of trials, and its answer as a model of `results`."""
