"""Theorem 4: the sup error tends to 0 in probability, for any dense design and any metric."""

FIGURES = [
    "consistency_line",
    "consistency_plane",
    "consistency_probability",
    "consistency_errors",
]
