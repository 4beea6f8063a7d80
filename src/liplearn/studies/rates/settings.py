import math
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from liplearn.problems.targets import Flat, Plane, TargetChoice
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
PLANES = [
    "d1-alpha1-eta1",
    "d1-alpha0.5-eta2",
    "d2-alpha1-eta0.5",
    "d3-alpha1-eta4",
    "d3-alpha0.5-eta1",
]
CONTROL = {"role": "control", "replicates": 8}
OTHERS: dict[str, dict[str, Any]] = {
    "d2-p1": {"d": 2, "p": 1},
    "d2-p2": {"d": 2, "p": 2},
    "flat-d2-p2": {"target": "flat", "d": 2, "p": 2, "bounds": False},
    "d2-simplex": {"d": 2, "design": "simplex"},
    "d3-helix": {"role": "extension", "d": 3, "p": 2, "design": "helix", "max_n": 10**7},
    "d1-exact-L": {"lipschitz_factor": 1, "max_n": 10**7},
    "d2-exact-L": {"d": 2, "p": 2, "lipschitz_factor": 1},
    "d1-1.1L": {"lipschitz_factor": 1.1, "max_n": 10**8},
    "d1-half-L": {"role": "control", "lipschitz_factor": 0.5},
    "d1-0.9L": CONTROL | {"lipschitz_factor": 0.9, "max_n": 10**8},
    "d2-0.7L": CONTROL | {"d": 2, "lipschitz_factor": 0.7, "max_n": 10**7},
    "d1-narrow-noise": CONTROL | {"assumed_noise_bound": 0.45, "max_n": 10**8},
    "d1-wide-noise": CONTROL | {"assumed_noise_bound": 0.55, "max_n": 10**8},
}
LEAST_TESTABLE_EXPONENT = 0.1


class Case(FixedConstantCase):
    bounds: bool = False
    """Also measure the errors of both bounds, for Corollary 8."""

    assumed_noise_bound: Annotated[float, Field(ge=0)] | None = None
    """The noise bound that the estimator is given, about the middle of the noise's range. By
    default it is the true one. A wrong one moves only the bounds, so only they are judged."""

    @property
    def slack(self) -> float:
        """By how much the assumed noise bound is too wide."""
        noise, assumed = self.problem().noise, self.assumed_noise_bound
        true = (noise.high - noise.low) / 2
        return 0.0 if assumed is None or math.isclose(assumed, true) else assumed - true

    @property
    def has_limit_law(self) -> bool:
        """The inputs must be uniform, and the cones wider than the target's slope."""
        target = self.problem().target
        if type(target) not in (Flat, Plane) or self.design.name != "uniform" or self.slack:
            return False
        return isinstance(target, Flat) or self.lipschitz_factor > 1

    def labels(self) -> dict[str, str | float]:
        labels = super().labels() | {"slack": self.slack}
        if self.has_limit_law:
            low, high = self.problem().noise.tails
            labels |= {"low_tail": low, "high_tail": high}
        return labels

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
    RESERVED = [
        "d[123]-alpha*",
        "d1-sine",
        "d1-ripple",
        "d1-rough",
        "d2-p?",
        "d?-exact-L",
        "d1-half-L",
    ]

    max_d: Annotated[Count, Field(ge=1, le=5)] = 3
    """The largest dimension of the built-in grid."""

    def grid(self) -> dict[str, Case]:
        cases = {}
        for (d, alpha), row in DECADES.items():
            for eta, decades in zip(ETAS, row, strict=True) if d <= self.max_d else []:
                name = f"d{d}-alpha{alpha}-eta{eta}"
                cone = Case(
                    d=d,
                    alpha=alpha,
                    noise=power_noise(eta),
                    max_n=10**decades,
                    bounds=d <= 2 and alpha == 1,
                    replicates=16 if d == 1 or (d, alpha) == (2, 1) else 24,
                )
                cases[name] = cone
                for shape in ["flat", "plane"]:
                    changes = {"target": TargetChoice.of(shape), "bounds": False}
                    cases[f"{shape}-{name}"] = cone.model_copy(update=changes)
        for name in ["sine", "ripple", "rough"]:  # all in the cone's class, with L* = 1
            target = TargetChoice.of(name, lipschitz=1)
            cases[f"d1-{name}"] = Case(target=target, max_n=10**9, bounds=True, replicates=16)
        return cases | {
            name: Case.model_validate({"max_n": 10**6, "bounds": True} | settings)
            for name, settings in OTHERS.items()
        }

    def spare(self) -> list[str]:
        """The flat grid is held to the sharper laws, so one cone and a few planes are enough."""
        names = [f"d{d}-alpha{alpha}-eta{eta}" for d, alpha in DECADES for eta in ETAS]
        planes = [f"plane-{name}" for name in names if name not in PLANES]
        names.remove("d1-alpha1-eta1")
        return [*names, *planes, "d1-sine", "d2-p2", "d2-exact-L"]
