"""Theorem 7 and Corollary 8: the uniform rate of the prediction and of the bounds."""

FIGURES = ["rates_curves", "rates_scaled", "rates_exponents", "rates_logarithm"]
