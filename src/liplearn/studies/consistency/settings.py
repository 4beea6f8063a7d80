from typing import Any, Self

from pydantic import model_validator

from liplearn.studies.regression_cases import FixedConstantCase, RegressionStudy


class Case(FixedConstantCase):
    example: bool = False
    """Also keep one run's samples, bounds and prediction, to draw."""

    @model_validator(mode="after")
    def _can_be_drawn(self) -> Self:
        if self.example and (self.d > 2 or not self.problem().noise.is_bounded):
            raise ValueError("example: only bounded noise in one or two dimensions can be drawn")
        return self


class Settings(RegressionStudy[Case]):
    RESERVED = [
        "design-uniform-*",
        "design-skewed-*",
        "design-grids-*",
        "design-sobol-*",
        "noise-*",
        "metric-[pac]*",
        "control-half-L",
        "control-hole",
        "control-laplace",
    ]

    def grid(self) -> dict[str, Case]:
        """The figures group the cases by the first word of their names."""
        near_miss = {"role": "control", "max_n": 10**7, "replicates": 8}
        cases: dict[str, dict[str, Any]] = {
            **{
                f"design-{design}-d{d}": {"d": d, "design": design}
                for d in [1, 2]
                for design in ["uniform", "skewed", "grids", "sobol"]
            },
            "noise-gaussian": {"noise": "truncated_gaussian"},
            "noise-two-point": {"noise": "two_point"},
            "noise-asymmetric": {"noise": "asymmetric"},
            "noise-uniform": {"target": "ripple", "example": True},
            "metric-p1": {"d": 2, "p": 1},
            "metric-p2": {"d": 2, "p": 2, "example": True},
            "metric-p3": {"d": 2, "p": 3},
            "metric-alpha0.5": {"alpha": 0.5},
            "metric-alpha0.75": {"alpha": 0.75},
            "metric-circle": {"periodic": True, "max_n": 10**4},
            "metric-1.1L": {"d": 2, "lipschitz_factor": 1.1},
            "control-half-L": {"role": "control", "lipschitz_factor": 0.5},
            "control-0.7L-d2": near_miss | {"d": 2, "lipschitz_factor": 0.7},
            "control-0.9L": near_miss | {"lipschitz_factor": 0.9},
            "control-hole": {"role": "control", "design": "holed"},
            # Extremes of unbounded noise scatter widely, so their mean needs more replicates.
            "control-laplace": {"role": "control", "noise": "laplace", "replicates": 192},
        }
        return {
            name: Case.model_validate({"replicates": 48} | settings)
            for name, settings in cases.items()
        }

    def spare(self) -> list[str]:
        """`rates` holds these, or cases much like them, to a stricter rule."""
        return ["design-*-d1", "metric-p[13]", "metric-alpha0.5", "control-half-L"]
