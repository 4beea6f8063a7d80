from typing import Annotated, Self

from pydantic import Field, model_validator

from liplearn.problems.targets import TargetChoice
from liplearn.schema import Count
from liplearn.studies.regression_cases import FixedConstantCase, RegressionStudy, power_noise

ETAS = [0.5, 1, 2, 4]
# log10 of the largest n for each η, by d and alpha. Their costs are of one order.
DECADES = {
    (1, 1): [7, 9, 12, 15],
    (1, 0.5): [6, 6, 7, 8],
    (2, 1): [6, 6, 8, 8],
    (2, 0.5): [5, 5, 5, 5],
    (3, 1): [5, 5, 6, 6],
    (3, 0.5): [5, 5, 5, 5],
    (4, 1): [6, 6, 7, 7],
    (5, 1): [6, 6, 6, 6],
}
LEAST_TESTABLE_EXPONENT = 0.1


class Case(FixedConstantCase):
    bounds: bool = False
    """Also measure the errors of both bounds, for Corollary 8."""

    @model_validator(mode="after")
    def _has_a_rate(self) -> Self:
        problem = self.problem()
        if not problem.noise.is_bounded:
            raise ValueError("noise: Theorem 7 predicts no rate for unbounded noise")
        if self.role == "test" and problem.exponent < LEAST_TESTABLE_EXPONENT - 1e-9:
            raise ValueError(
                f"role: the predicted exponent {problem.exponent:.3f} is too small to tell from a "
                "stall, so the case can only be an extension"
            )
        return self


class Settings(RegressionStudy[Case]):
    max_d: Annotated[Count, Field(ge=1, le=5)] = 3
    """The largest dimension of the built-in grid."""

    def grid(self) -> dict[str, Case]:
        cases = {
            f"d{d}-alpha{alpha}-eta{eta}": Case(
                d=d,
                alpha=alpha,
                noise=power_noise(eta),
                max_n=10**decades,
                bounds=d <= 2 and alpha == 1,
                replicates=48 if d == 1 or (d, alpha) == (2, 1) else 24,
            )
            for (d, alpha), row in DECADES.items()
            for eta, decades in zip(ETAS, row, strict=True)
            if d <= self.max_d
        }
        for name in ["sine", "ripple", "rough"]:  # all in the cone's class, with L* = 1
            target = TargetChoice.of(name, lipschitz=1)
            cases[f"d1-{name}"] = Case(target=target, max_n=10**9, bounds=True, replicates=48)
        for p in [1, 2]:
            cases[f"d2-p{p}"] = Case(d=2, p=p, max_n=10**6, bounds=True)
        return cases | {
            "d1-exact-L": Case(lipschitz_factor=1, max_n=10**7, bounds=True),
            "d2-exact-L": Case(d=2, p=2, lipschitz_factor=1, max_n=10**6, bounds=True),
            "d1-half-L": Case(role="control", lipschitz_factor=0.5, max_n=10**6, bounds=True),
        }
