"""Theorems 19 and 24, Corollary 21 and Figure 4: tracking control with a learned model."""

FIGURES = [
    "control_pendulum",
    "control_trajectories",
    "control_portraits",
    "control_tracking",
    "control_prediction",
]
