"""The size from which a run counts as diverged. Its fourth power must not overflow."""

DIVERGED = 1e50
