"""The report of the study of comparative optimism."""
