"""Table 1: interpolation beats local averaging when η < 2, and loses to it when η > 2."""

FIGURES = ["comparison_errors", "comparison_crossover", "comparison_lower_bound"]
