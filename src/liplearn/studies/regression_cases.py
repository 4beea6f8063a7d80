"""The settings that the studies of regression from samples share."""

import math
from copy import copy
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from liplearn.problems.designs import DesignChoice
from liplearn.problems.noise import Noise, NoiseChoice
from liplearn.problems.regression import Problem
from liplearn.problems.spaces import Space
from liplearn.problems.targets import TargetChoice
from liplearn.schema import Count, Exponent, Norm
from liplearn.simulation.sampling import Sampler, can_sample_tails
from liplearn.simulation.sizes import recorded_sizes
from liplearn.studies.cases import Case, Cost, Study

FIRST_SIZE, DENSE_UP_TO = 100, 10**4
SampleSize = Annotated[Count, Field(ge=10 * FIRST_SIZE, le=10**15)]

LipschitzFactor = Annotated[float, Field(gt=0, le=100)]

MAX_DRAWN = 10**10
MAX_KEPT = 5 * 10**7
MAX_THROUGH_CDF = 10**12  # beyond it, 1 − cdf is too coarse for the upper tail


class RegressionCase(Case):
    """A target on the unit cube, sampled with noise."""

    DATA = {"d", "design", "noise"}

    d: Annotated[Count, Field(ge=1, le=6)] = 1
    """The dimension of the inputs."""
    p: Norm = math.inf
    """The norm."""
    alpha: Exponent = 1.0
    """The Hölder exponent."""
    periodic: bool = False
    """Join opposite faces, so that at d = 1 the distance is that on a circle."""
    target: TargetChoice = TargetChoice.of("cone")
    """`cone`, `flat`, `plane`, `sine`, `ripple`, `rough`, or `module:name`. All but the first
    take the option `lipschitz`, which for `flat` is a nominal L*."""
    noise: NoiseChoice = NoiseChoice.of("power")
    """`power` (options `bound`, `eta`), `truncated_gaussian`, `two_point`, `asymmetric`,
    `laplace`, or `module:name`."""
    design: DesignChoice = DesignChoice.of("uniform")
    """`uniform`, `skewed`, `grids`, `sobol`, `holed`, or `module:name`. With `simplex` and
    `helix` (at d = 3) the domain is that set, and not the cube."""
    max_n: SampleSize = 10**5
    """The largest sample size. Errors are recorded from n = 100 up to it."""

    def problem(self, seed: np.random.SeedSequence | None = None) -> Problem:
        """A replicate's own stream. Without a seed it is only good for reading its constants."""
        for_design, for_noise = np.random.default_rng(copy(seed) or 0).spawn(2)
        space = Space(self.d, self.p, self.alpha, self.periodic)
        design = self.design.build(self.d, for_design)
        return Problem(space, self.target.build(space), self.noise.build(), design, for_noise)

    def sizes(self) -> list[int]:
        """The same for all cases, and denser early, so that a short run has enough to fit."""
        early = recorded_sizes(FIRST_SIZE, min(self.max_n, DENSE_UP_TO), per_decade=4)
        return sorted({*early, *recorded_sizes(DENSE_UP_TO, self.max_n)})

    def labels(self) -> dict[str, str | float]:
        problem = self.problem()
        return super().labels() | {
            "eta": float(problem.noise.eta),
            "best_lipschitz": float(problem.target.lipschitz),
            "exponent": problem.exponent,
            "dense": problem.design.is_dense,
            "noise_bound": float(problem.noise.high - problem.noise.low) / 2,
        }

    @model_validator(mode="after")
    def _can_be_built(self) -> Self:
        try:
            self.labels()
        except AttributeError as error:
            raise ValueError(f"the target or the noise law is incomplete: {error}") from error
        return self


class FixedConstantCase(RegressionCase):
    """Interpolation with a fixed L, so that only the samples on an envelope need be kept."""

    lipschitz_factor: LipschitzFactor = 2.0
    """L, as a multiple of the target's best constant L*."""
    tail_sampling: bool = True
    """Draw only the samples that can move an envelope, where the design and the noise allow."""

    @property
    def uses_tails(self) -> bool:
        return self.tail_sampling and can_sample_tails(self.problem())

    def labels(self) -> dict[str, str | float]:
        return super().labels() | {"tail_sampling": self.uses_tails}

    def sampler(self, seed: np.random.SeedSequence, slack: float = 0) -> Sampler:
        problem = self.problem(seed)
        lipschitz = self.lipschitz_factor * problem.target.lipschitz
        return Sampler(problem, lipschitz, self.uses_tails, slack)

    def kept(self) -> float:
        """About how many samples stay on an envelope."""
        problem = self.problem()
        eta = min(problem.noise.eta, 4)
        width = min(problem.noise.high - problem.noise.low, 1e3)
        steepness = max(2 * self.lipschitz_factor * problem.target.lipschitz / width, 1)
        share = 1 / (1 + eta * self.alpha / problem.design.dimension)
        return float(min(self.max_n, 2 * (self.max_n * steepness**eta) ** share))

    def drawn(self) -> float:
        if not (self.uses_tails and self.problem().design.is_dense):
            return self.max_n
        return min(self.max_n, (3 + 12 * self.problem().noise.eta) * self.kept())

    def cost(self, replicates: int) -> Cost:
        per_query = 6e-8 * 1.7**self.d
        per_query *= 4 ** max(self.d - 3, 0)  # fitted at d = 5
        seconds = 0.02 + per_query * (self.drawn() + 8 * self.kept())
        return Cost(1 + replicates * seconds, 300 + 1e-4 * (self.d + 1) * self.kept())

    @model_validator(mode="after")
    def _fits_the_machine(self) -> Self:
        problem = self.problem()
        if self.kept() > MAX_KEPT:
            raise ValueError(
                f"max_n: about {self.kept():.0e} samples would stay in memory, "
                f"and the limit is {MAX_KEPT:.0e}"
            )
        if self.drawn() > MAX_DRAWN:
            raise ValueError(f"max_n may be at most {MAX_DRAWN:.0e} without tail sampling")
        if self.max_n > MAX_THROUGH_CDF and type(problem.noise).isf is Noise.isf:
            raise ValueError(
                f"max_n: beyond {MAX_THROUGH_CDF:.0e}, double precision cannot resolve the upper "
                "tail from cdf and ppf alone, so the noise law needs sf and isf"
            )
        error = (math.log(self.max_n) / self.max_n) ** problem.exponent
        if (error / 100) ** (1 / self.alpha) < 1e-14:
            raise ValueError(
                "max_n and alpha: double precision cannot resolve the inputs finely enough to "
                "bracket the error to 1%"
            )
        return self


class RegressionStudy[R: RegressionCase](Study[R]):
    max_n: SampleSize | None = None
    """A cap on every case's largest sample size, but that of a named case that has its own."""

    def overrides(self, case: R) -> dict[str, object]:
        cap = {"max_n": self.max_n} if self.max_n and self.max_n < case.max_n else {}
        return super().overrides(case) | cap


def power_noise(eta: float) -> NoiseChoice:
    return NoiseChoice.of("power") if eta == 1 else NoiseChoice.of("power", eta=float(eta))
