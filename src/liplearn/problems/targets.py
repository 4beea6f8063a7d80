"""Target functions whose best Lipschitz constant is known."""

from abc import ABC, abstractmethod
from typing import ClassVar, Literal

import numpy as np

from liplearn.arrays import Floats
from liplearn.problems.choice import Choice
from liplearn.problems.spaces import Space


class Target(ABC):
    """A function on a space. The config's options follow `space` as keyword arguments."""

    lipschitz: float
    """L*, the best constant in the space's metric."""
    steepest: Literal["on a piece", "at a point"] | None = None
    """Where |f'| = L* at d = alpha = 1: on a straight piece, or at a non-degenerate maximum."""

    def __init__(self, space: Space) -> None:
        self.space = space

    @abstractmethod
    def __call__(self, X: Floats) -> Floats:
        """The values at points of shape (n, d), with shape (n,)."""

    def enclose(self, centres: Floats, values: Floats, radius: float) -> tuple[Floats, Floats]:
        """Bounds on the target within `radius` (before alpha) of points where it has `values`."""
        reach = self.lipschitz * radius**self.space.alpha
        return values - reach, values + reach


class Cone(Target):
    """The distance to a point, which has a kink there."""

    lipschitz, steepest = 1.0, "on a piece"

    def __init__(self, space: Space, centre: float = 0.4) -> None:
        super().__init__(space)
        if not 0 <= centre <= 1:
            raise ValueError("centre must be between 0 and 1")
        self.tip = np.full((1, space.d), centre)

    def __call__(self, X: Floats) -> Floats:
        return self.space.metric.distances(self.tip, X).ravel()

    def enclose(self, centres: Floats, values: Floats, radius: float) -> tuple[Floats, Floats]:
        alpha = self.space.alpha
        norms = values ** (1 / alpha)
        return np.maximum(norms - radius, 0) ** alpha, (norms + radius) ** alpha


class Plane(Target):
    """`lipschitz` times the first coordinate, which is its constant for every p and alpha."""

    def __init__(self, space: Space, lipschitz: float = 1.0) -> None:
        super().__init__(space)
        if not 0 < lipschitz < np.inf:
            raise ValueError("lipschitz must be above 0")
        self.lipschitz = lipschitz
        self.steepest = "on a piece" if self.slope else None
        if space.periodic and self.slope:
            raise ValueError("it jumps where opposite faces are joined")

    @property
    def slope(self) -> float:
        return self.lipschitz

    def __call__(self, X: Floats) -> Floats:
        return self.slope * X[:, 0]

    def enclose(self, centres: Floats, values: Floats, radius: float) -> tuple[Floats, Floats]:
        return values - self.slope * radius, values + self.slope * radius


class Flat(Plane):
    """0 everywhere. Its `lipschitz` is nominal: that of the class in which it is sought."""

    slope = 0.0


class Ridge(Target):
    """A function of the first coordinate, whose greatest slope is its constant for every p.

    The option `lipschitz` rescales it to that constant.
    """

    SLOPE: ClassVar[float]

    def __init__(self, space: Space, lipschitz: float | None = None) -> None:
        super().__init__(space)
        if space.alpha != 1 or space.periodic:
            raise ValueError("its constant is known only for alpha = 1 on the cube")
        self.lipschitz = self.SLOPE if lipschitz is None else lipschitz
        if not self.lipschitz > 0:
            raise ValueError("lipschitz must be above 0")

    def __call__(self, X: Floats) -> Floats:
        return self.lipschitz / self.SLOPE * self.profile(X[:, 0])

    @abstractmethod
    def profile(self, x: Floats) -> Floats: ...


class Sine(Ridge):
    """sin 6x: smooth, and at its steepest only at single points."""

    SLOPE, steepest = 6.0, "at a point"

    def profile(self, x: Floats) -> Floats:
        return np.sin(6 * x)


class Ripple(Ridge):
    """|cos 2πx| + x, the target of Calliess's LACKI experiments: steepest beside its kinks."""

    SLOPE, steepest = 2 * np.pi + 1, "at a point"

    def profile(self, x: Floats) -> Floats:
        return np.asarray(abs(np.cos(2 * np.pi * x)) + x)


class Rough(Ridge):
    """A random path of slope ±1, whose straight pieces differ in length up to 4,096-fold."""

    SLOPE = 1.0
    PIECES = 500

    def __init__(self, space: Space, lipschitz: float | None = None, seed: int = 0) -> None:
        super().__init__(space, lipschitz)
        rng = np.random.default_rng(seed)
        lengths = 2.0 ** rng.uniform(-12, 0, self.PIECES)
        lengths /= lengths.sum()
        self.knots = np.r_[0, lengths.cumsum()]
        self.heights = np.r_[0, (rng.choice([-1, 1], self.PIECES) * lengths).cumsum()]

    def profile(self, x: Floats) -> Floats:
        return np.interp(x, self.knots, self.heights)


class TargetChoice(Choice[Target]):
    CONTRACT = Target
    BUILT_IN = {
        "cone": Cone,
        "flat": Flat,
        "plane": Plane,
        "sine": Sine,
        "ripple": Ripple,
        "rough": Rough,
    }
