"""The network paper's Theorem 2 and Lemmas 1 and 3, on processes whose optimum V* is known."""

FIGURES = [
    "universality_excess",
    "universality_losses",
    "universality_floor",
    "universality_schedules",
    "universality_parts",
    "universality_window",
    "universality_discrepancy",
    "universality_blocking",
]
