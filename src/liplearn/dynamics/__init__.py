"""Models of systems that evolve in time."""
