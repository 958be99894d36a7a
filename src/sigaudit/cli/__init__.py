"""Arguments, progress bars and exit codes. No statistics."""
