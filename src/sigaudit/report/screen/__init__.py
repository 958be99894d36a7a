"""The report of a screen of every gene."""
