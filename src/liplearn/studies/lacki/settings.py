from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from liplearn.schema import Positive
from liplearn.studies.cases import Cost
from liplearn.studies.regression_cases import RegressionCase, RegressionStudy

MAX_N = 10**8


class Case(RegressionCase):
    allowance_factor: Positive = 1.0
    """λ, as a multiple of the width of the noise, which is the value that Theorem 15 asks for."""
    kappas: Annotated[list[Annotated[float, Field(ge=1)]], Field(min_length=1, max_length=50)] = [
        1, 1.02, 1.05, 1.1, 1.2, 1.5, 2, 3,
    ]  # fmt: skip
    """The safety factors κ at which bounds built on κ·L(n) are checked against the target."""

    def cost(self, replicates: int) -> Cost:
        seconds = 0.2 + 4e-7 * 1.7**self.d * self.max_n
        return Cost(1 + replicates * seconds, 300 + 4e-5 * (self.d + 2) * self.max_n)

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        if self.max_n > MAX_N:
            raise ValueError(f"max_n may be at most {MAX_N:.0e}, since LACKI keeps every sample")
        if not self.problem().noise.is_bounded:
            raise ValueError("noise: LACKI needs bounded noise")
        return self


class Settings(RegressionStudy[Case]):
    def grid(self) -> dict[str, Case]:
        cases: dict[str, dict[str, Any]] = {
            "cone": {},
            "ripple": {"target": "ripple"},
            "sine": {"target": "sine"},
            "sine-d2": {"target": "sine", "d": 2, "p": 2},
            # L(n) grows like n², and the error is then that of the nearest neighbour.
            "narrow": {
                "target": "sine",
                "role": "control",
                "allowance_factor": 0.5,
                "max_n": 10**4,
            },
            "wide": {"target": "sine", "role": "control", "allowance_factor": 2},
        }
        return {
            name: Case.model_validate({"max_n": 10**6} | settings)
            for name, settings in cases.items()
        }
