"""The report of the re-analysis of supergenes."""
