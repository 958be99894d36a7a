"""Studies on simulated populations: the published ones, and the planning of new ones."""
