"""Laws of the observation noise."""

from abc import ABC, abstractmethod
from statistics import NormalDist

import numpy as np
lazy from scipy.special import ndtri

from liplearn.arrays import Floats
from liplearn.problems.choice import Choice


class Noise(ABC):
    """A law on [low, high], with SciPy's names. The config's options are keyword arguments."""

    low: float
    high: float
    """The tight bounds of Assumption 1; infinite if the law has none."""
    eta: float
    """The least η of Assumption 2: P(e > high − t) falls like t^η. It is 0 for an atom."""

    @abstractmethod
    def cdf(self, value: float) -> float:
        """P(e ≤ value), for a value between low and high."""

    @abstractmethod
    def ppf(self, probabilities: Floats) -> Floats:
        """The inverse of `cdf`."""

    def sf(self, value: float) -> float:
        """P(e > value). Override it, with `isf`, to sample tails too thin for 1 − cdf."""
        return 1 - self.cdf(value)

    def isf(self, probabilities: Floats) -> Floats:
        """The inverse of `sf`."""
        return self.ppf(1 - probabilities)

    @property
    def is_bounded(self) -> bool:
        return bool(np.isfinite(self.high - self.low))

    @property
    def centre(self) -> float:
        """What the midpoint of the envelopes is off by."""
        return (self.low + self.high) / 2 if self.is_bounded else 0.0

    @property
    def tails(self) -> tuple[float, float]:
        """At the low and the high bound, the c for which it comes within t with chance c·t^η."""
        t = (self.high - self.low) * 1e-4
        return self.cdf(self.low + t) / t**self.eta, self.sf(self.high - t) / t**self.eta

    def draw(self, rng: np.random.Generator, shape: int | tuple[int, ...]) -> Floats:
        return self.ppf(rng.random(shape))


class Symmetric(Noise):
    """A law on [−bound, bound] whose upper tail mirrors its lower one."""

    def __init__(self, bound: float = 0.5) -> None:
        if not bound > 0:
            raise ValueError("bound must be above 0")
        self.low, self.high = -bound, bound

    def sf(self, value: float) -> float:
        return self.cdf(-value)

    def isf(self, probabilities: Floats) -> Floats:
        return -self.ppf(probabilities)


class Power(Symmetric):
    """P(e > bound − t) = ½ (t / bound)^η exactly. It is uniform at η = 1."""

    def __init__(self, bound: float = 0.5, eta: float = 1.0) -> None:
        super().__init__(bound)
        if not 0.05 <= eta <= 50:
            raise ValueError("eta must be between 0.05 and 50")
        self.eta = eta

    def cdf(self, value: float) -> float:
        tail = float(0.5 * ((self.high - abs(value)) / self.high) ** self.eta)
        return tail if value < 0 else 1 - tail

    def ppf(self, probabilities: Floats) -> Floats:
        depth = (2 * np.minimum(probabilities, 1 - probabilities)) ** (1 / self.eta)
        return np.asarray(np.copysign(self.high * (1 - depth), probabilities - 0.5))


class TruncatedGaussian(Symmetric):
    """A Gaussian, cut off at `bound`, which is `sigmas` standard deviations."""

    eta = 1.0

    def __init__(self, bound: float = 0.5, sigmas: float = 2.0) -> None:
        super().__init__(bound)
        if not 0 < sigmas <= 6:
            raise ValueError("sigmas must be above 0 and at most 6")
        self.sigma = bound / sigmas
        self.cut = NormalDist().cdf(-sigmas)

    def cdf(self, value: float) -> float:
        return (NormalDist().cdf(value / self.sigma) - self.cut) / (1 - 2 * self.cut)

    def ppf(self, probabilities: Floats) -> Floats:
        values = self.sigma * ndtri(self.cut + probabilities * (1 - 2 * self.cut))
        return np.asarray(np.clip(values, self.low, self.high))


class TwoPoint(Noise):
    """±bound, with equal chances."""

    eta = 0.0

    def __init__(self, bound: float = 0.5) -> None:
        if not bound > 0:
            raise ValueError("bound must be above 0")
        self.low, self.high = -bound, bound

    def cdf(self, value: float) -> float:
        return 0.5 if value < self.high else 1.0

    def ppf(self, probabilities: Floats) -> Floats:
        return np.where(probabilities <= 0.5, self.low, self.high)


class Asymmetric(Noise):
    """Mean 0 on [low, high]: uniform on each side of 0, and denser on the shorter side."""

    eta = 1.0

    def __init__(self, low: float = -0.2, high: float = 0.8) -> None:
        if not low < 0 < high:
            raise ValueError("low must be below 0, and high above 0")
        self.low, self.high = low, high
        self.knots, self.levels = [low, 0, high], [0, high / (high - low), 1]

    def cdf(self, value: float) -> float:
        return float(np.interp(value, self.knots, self.levels))

    def ppf(self, probabilities: Floats) -> Floats:
        return np.interp(probabilities, self.levels, self.knots)


class Laplace(Noise):
    """Unbounded, so it breaks Assumption 1."""

    low, high, eta = -np.inf, np.inf, np.inf

    def __init__(self, scale: float = 0.2) -> None:
        if not scale > 0:
            raise ValueError("scale must be above 0")
        self.scale = scale

    def cdf(self, value: float) -> float:
        tail = float(0.5 * np.exp(-abs(value) / self.scale))
        return tail if value < 0 else 1 - tail

    def ppf(self, probabilities: Floats) -> Floats:
        tail = np.maximum(np.minimum(probabilities, 1 - probabilities), 2.0**-54)
        return np.asarray(np.copysign(self.scale * np.log(2 * tail), probabilities - 0.5))


class NoiseChoice(Choice[Noise]):
    CONTRACT = Noise
    BUILT_IN = {
        "power": Power,
        "truncated_gaussian": TruncatedGaussian,
        "two_point": TwoPoint,
        "asymmetric": Asymmetric,
        "laplace": Laplace,
    }
