"""Where the samples are taken, in the unit cube."""

import warnings
from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from scipy.stats import qmc

from liplearn.arrays import Floats
from liplearn.problems.choice import Choice


class Design(ABC):
    """An endless stream of inputs."""

    is_independent = True
    """Whether the points are i.i.d., which tail sampling needs."""
    is_dense = True
    """Whether they become dense in the domain, as Definition 3 asks. If not, override `covers`."""
    stretch = 1.0
    """The Lipschitz constant of `place`, for p = ∞."""

    def __init__(self, d: int, rng: np.random.Generator) -> None:
        self.d, self.rng = d, rng

    @abstractmethod
    def draw(self, count: int) -> Floats:
        """The next points, with shape (count, d)."""

    @property
    def dimension(self) -> int:
        """Of the domain."""
        return self.d

    def place(self, parameters: Floats) -> Floats:
        """Map the unit cube of that dimension onto the domain, where errors are measured."""
        return parameters

    def covers(self, points: Floats) -> NDArray[np.bool_]:
        """Which points of the domain have samples ever nearer to them."""
        return np.ones(len(points), bool)


class Uniform(Design):
    def draw(self, count: int) -> Floats:
        return self.place(self.rng.random((count, self.dimension)))


class Simplex(Uniform):
    """Uniform on x₁ ≤ x₂ ≤ …, a domain with sharper corners than the cube's."""

    def place(self, parameters: Floats) -> Floats:
        return np.sort(parameters, axis=1)


class Helix(Uniform):
    """Uniform on one turn of a helix, so the domain is a curve in three dimensions."""

    RADIUS = 0.4
    dimension, stretch = 1, 2 * np.pi * RADIUS

    def __init__(self, d: int, rng: np.random.Generator) -> None:
        if d != 3:
            raise ValueError("it needs d = 3")
        super().__init__(d, rng)

    def place(self, parameters: Floats) -> Floats:
        angle = 2 * np.pi * parameters
        return np.hstack(
            [parameters, 0.5 + self.RADIUS * np.hstack([np.cos(angle), np.sin(angle)])]
        )


class Skewed(Design):
    """Each coordinate has density 0.2 + 1.6 x, so one end is nine times as crowded."""

    def draw(self, count: int) -> Floats:
        uniform = self.rng.random((count, self.d))
        return np.asarray((np.sqrt(1 + 80 * uniform) - 1) / 8)


class Holed(Design):
    """No sample has its first coordinate between 0.3 and 0.5, which breaks Definition 3."""

    is_dense = False

    def covers(self, points: Floats) -> NDArray[np.bool_]:
        return (points[:, 0] <= 0.3) | (points[:, 0] >= 0.5)

    def draw(self, count: int) -> Floats:
        points = self.rng.random((count, self.d))
        first = 0.8 * points[:, 0]
        points[:, 0] = np.where(first < 0.3, first, first + 0.2)
        return points


class NestedGrids(Design):
    """The first 2^(k·d) points are the grid of spacing 2^-k."""

    is_independent = False
    drawn = 0

    def draw(self, count: int) -> Floats:
        numbers = np.arange(self.drawn, self.drawn + count)
        self.drawn += count
        points = np.zeros((self.d, count))
        for bit in range(self.drawn.bit_length()):
            level, axis = divmod(bit, self.d)
            points[axis] += (numbers >> bit & 1) * 0.5 ** (level + 1)
        return np.ascontiguousarray(points.T)


class Sobol(Design):
    """A scrambled Sobol sequence."""

    is_independent = False

    @cached_property
    def engine(self) -> Any:
        return qmc.Sobol(self.d, rng=self.rng)

    def draw(self, count: int) -> Floats:
        with warnings.catch_warnings(action="ignore"):  # the count need not be a power of 2
            points: Floats = self.engine.random(count)
        return points


class DesignChoice(Choice[Design]):
    CONTRACT = Design
    BUILT_IN = {
        "uniform": Uniform,
        "skewed": Skewed,
        "simplex": Simplex,
        "helix": Helix,
        "holed": Holed,
        "grids": NestedGrids,
        "sobol": Sobol,
    }
