"""The network paper's Theorem 2 and Lemmas 1 to 3, on processes whose optimum V* is known."""

FIGURES = [
    "universality_excess",
    "universality_losses",
    "universality_floor",
    "universality_discrepancy",
    "universality_blocking",
]
