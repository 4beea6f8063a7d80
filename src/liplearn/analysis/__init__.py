"""Rate regressions and verdicts."""
