"""Theorem 7 and Corollary 8: the rate of the prediction and the bounds, and their limit laws."""

FIGURES = [
    "rates_curves",
    "rates_scaled",
    "rates_exponents",
    "rates_logarithm",
    "rates_laws",
    "rates_distributions",
]
