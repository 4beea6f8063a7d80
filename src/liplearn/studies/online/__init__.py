"""Corollaries 9, 11, 18 and 23: one-step prediction of a system while it is being learned."""

FIGURES = ["online_errors", "online_counterexample"]
