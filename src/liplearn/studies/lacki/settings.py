from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from liplearn.schema import Positive
from liplearn.studies.cases import Cost
from liplearn.studies.regression_cases import RegressionCase, RegressionStudy, power_noise

MAX_N = 10**8


class Case(RegressionCase):
    allowance_factor: Positive = 1.0
    """λ, as a multiple of the width of the noise, which is the value that Theorem 15 asks for."""
    kappas: Annotated[list[Annotated[float, Field(ge=1)]], Field(min_length=1, max_length=50)] = [
        1, 1.02, 1.05, 1.1, 1.2, 1.5, 2, 3,
    ]  # fmt: skip
    """The safety factors κ at which bounds built on κ·L(n) are checked against the target."""

    def labels(self) -> dict[str, str | float]:
        """L* − L(n) is set by a pair of samples at opposite extremes of the noise.

        On a straight piece any pair will do, and the extremes are reached to n^(−1/η). Around a
        smooth maximum, a pair at a distance h loses h² to the curvature and (nh)^(−1/η) / h to the
        noise.
        """
        problem = self.problem()
        eta, steepest = problem.noise.eta, problem.target.steepest
        if self.d > 1 or self.alpha < 1 or not (steepest and eta and problem.design.is_dense):
            return super().labels()
        exponent = 1 / eta if steepest == "on a piece" else 2 / (3 * eta + 1)
        return super().labels() | {"constant_exponent": exponent}

    def cost(self, replicates: int) -> Cost:
        seconds = 0.2 + 4e-7 * 1.7**self.d * self.max_n
        return Cost(1 + replicates * seconds, 300 + 4e-5 * (self.d + 2) * self.max_n)

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        if self.max_n > MAX_N:
            raise ValueError(f"max_n may be at most {MAX_N:.0e}, since LACKI keeps every sample")
        if not self.problem().noise.is_bounded:
            raise ValueError("noise: LACKI needs bounded noise")
        if self.target.name == "flat":
            raise ValueError("target: the constant of flat is nominal, so LACKI cannot find it")
        return self


class Settings(RegressionStudy[Case]):
    RESERVED = ["cone", "ripple", "sine", "sine-d2", "narrow", "wide"]

    def grid(self) -> dict[str, Case]:
        near_miss = {"role": "control", "replicates": 8}
        smooth = {"target": "sine", "max_n": 10**6, "replicates": 24}
        cases: dict[str, dict[str, Any]] = {
            "cone": {},
            "cone-eta0.5": {"noise": power_noise(0.5), "replicates": 24},
            "cone-eta2": {"noise": power_noise(2)},
            "ripple": smooth | {"target": "ripple"},
            "sine": smooth,
            "sine-eta0.5": {"target": "sine", "noise": power_noise(0.5)},
            "sine-eta2": {"target": "sine", "noise": power_noise(2)},
            "sine-d2": {"target": "sine", "d": 2, "p": 2},
            # L(n) grows like n², and the error is then that of the nearest neighbour.
            "narrow": smooth | {"role": "control", "allowance_factor": 0.5, "max_n": 10**4},
            "wide": smooth | {"role": "control", "allowance_factor": 2},
            "nearly-narrow": near_miss | {"allowance_factor": 0.9, "max_n": 10**4},
            "nearly-wide": near_miss | {"allowance_factor": 1.1, "max_n": 10**6},
        }
        return {
            name: Case.model_validate({"replicates": 48} | settings)
            for name, settings in cases.items()
        }

    def spare(self) -> list[str]:
        return ["ripple", "narrow", "wide"]
