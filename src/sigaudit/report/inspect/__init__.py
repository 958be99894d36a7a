"""The report of an inspection."""
