"""Files to a cohort, with a log of every choice made (docs/inputs.md)."""
