"""A frozen signature in new patients. No weight, direction or cut-point sees their outcomes."""
