"""Beyond Remark 22: a predictive controller that learns from noisy states and stays safe."""

FIGURES = ["safety_tubes", "safety_learning", "safety_floor"]
