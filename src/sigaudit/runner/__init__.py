"""The one runner of trials: seeds, workers and progress. It knows no statistics."""
