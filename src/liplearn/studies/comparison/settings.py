from inspect import signature
from typing import Self

from pydantic import model_validator

from liplearn.problems.contenders import Estimator, EstimatorChoice, GaussianProcess, Smoother
from liplearn.problems.regression import Problem
from liplearn.studies.cases import Cost
from liplearn.studies.regression_cases import (
    LipschitzFactor,
    RegressionCase,
    RegressionStudy,
    power_noise,
)

ETAS = [0.5, 1, 1.5, 2, 3, 4]
SMOOTHERS = ["nadaraya_watson", "local_linear", "nearest_neighbours", "clipped"]
MAX_N = 10**8


class Case(RegressionCase):
    estimator: EstimatorChoice = EstimatorChoice.of("interpolation")
    """`interpolation`, `nadaraya_watson`, `local_linear`, `nearest_neighbours`, `clipped`,
    `gaussian_process`, or `module:name`. The last is held to the rate of Theorem 7, as an
    `extension` unless `role` says otherwise."""
    lipschitz_factor: LipschitzFactor = 2.0
    """L, as a multiple of the target's best constant, for an estimator that takes one."""

    def new_estimator(self, problem: Problem, random_state: int = 0) -> Estimator:
        offered = {
            "lipschitz": self.lipschitz_factor * problem.target.lipschitz,
            "noise_bound": (problem.noise.low, problem.noise.high),
            "space": problem.space,
            "random_state": random_state,
        }
        named = signature(self.estimator.factory()).parameters
        return self.estimator.build(**{key: offered[key] for key in offered if key in named})

    def labels(self) -> dict[str, str | float]:
        labels = super().labels()
        if isinstance(self.new_estimator(self.problem()), Smoother | GaussianProcess):
            labels["exponent"] = self.alpha / (self.d + 2 * self.alpha)  # Stone's
        if self.estimator.name == "clipped":  # its error is at most either part's
            labels["exponent"] = max(float(labels["exponent"]), self.problem().exponent)
        return labels

    def cost(self, replicates: int) -> Cost:
        if self.estimator.name == "gaussian_process":
            thousands = self.max_n / 1000
            return Cost(3 + replicates * 2 * thousands**3, 400 + 150 * thousands**2)
        per_sample = 1e-5 if self.estimator.module else 2e-7  # a guess, for a user's estimator
        per_sample *= 1.5 if self.estimator.name == "clipped" else 1
        seconds = 0.02 + per_sample * self.max_n
        return Cost(1 + replicates * seconds, 400 + 5e-5 * (self.d + 2) * self.max_n)

    @model_validator(mode="before")
    @classmethod
    def _table_1_has_no_row_for_a_plug_in(cls, values: object) -> object:
        if not isinstance(values, dict):
            return values
        given = values.get("estimator")
        name = given.get("name") if isinstance(given, dict) else getattr(given, "name", given)
        return {"role": "extension"} | values if ":" in str(name) else values

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        limit = GaussianProcess.MAX_N if self.estimator.name == "gaussian_process" else MAX_N
        if self.max_n > limit:
            raise ValueError(f"max_n may be at most {limit:,} for {self.estimator.name}")
        if not self.problem().noise.is_bounded:
            raise ValueError("noise: Table 1 compares the estimators under bounded noise")
        return self


class Settings(RegressionStudy[Case]):
    RESERVED = ["interpolation-*", "nadaraya_*", "local_*", "nearest_*", "gaussian_*", "half-L"]

    def grid(self) -> dict[str, Case]:
        cases = {
            f"{name}-eta{eta}": Case(
                estimator=EstimatorChoice.of(name),
                noise=power_noise(eta),
                max_n=10**6,
                replicates=48,
            )
            for name in ["interpolation", *SMOOTHERS]
            for eta in ETAS
        }
        for eta in [0.5, 2, 4]:  # it reaches too few sizes to test a limit
            cases[f"gaussian_process-eta{eta}"] = Case(
                estimator=EstimatorChoice.of("gaussian_process"),
                noise=power_noise(eta),
                max_n=1000,
                replicates=6,
                role="extension",
            )
        return cases | {"half-L": Case(role="control", lipschitz_factor=0.5)}

    def spare(self) -> list[str]:
        """One smoother stands for the three, and the Gaussian process can settle nothing."""
        return ["local_linear-*", "nearest_*", "gaussian_*", "clipped-eta1.5", "clipped-eta3"]
