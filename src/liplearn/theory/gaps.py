"""The limit law of the gap between a bound and the target, at an interior point.

The gap exceeds δ if no sample falls in a cone of depth δ under the point. For uniform inputs the
number that do is Poisson in the limit, with a mean of the order n·δ^(η + d/α). So the gap is
Weibull, and no constant is left to fit.
"""

from math import exp, gamma, lgamma
from typing import NamedTuple

import numpy as np
from scipy.integrate import quad

from liplearn.arrays import Floats


def ball_volume(d: int, p: float) -> float:
    return (2 * gamma(1 + 1 / p)) ** d / gamma(1 + d / p)


class GapLaw(NamedTuple):
    d: int
    p: float
    alpha: float
    eta: float
    lipschitz: float
    tail: float
    """c, where the noise comes within t of its bound with probability c·t^η."""
    slope: float = 0.0
    """Of the target, along one axis. It counts only at alpha = 1, and must then be below L."""

    @property
    def shape(self) -> float:
        return self.eta + self.d / self.alpha

    def moment(self, power: float) -> float:
        """E (δ − t)₊^power / δ^(η + power), where t is the noise's distance from its bound."""
        eta = self.eta
        return self.tail * exp(lgamma(eta + 1) + lgamma(power + 1) - lgamma(eta + power + 1))

    def volume(self) -> float:
        """Of the cone's base {u: L‖u‖^α + slope·u₁ ≤ 1}, summed over its slices across u₁."""
        d, p, lipschitz, slope = self.d, self.p, self.lipschitz, self.slope
        if self.alpha < 1 or slope == 0:
            return float(ball_volume(d, p) / lipschitz ** (d / self.alpha))

        def section(u: float) -> float:
            radius = (1 - slope * u) / lipschitz
            across = radius * max(1 - abs(u / radius) ** p, 0) ** (1 / p)
            return float(ball_volume(d - 1, p) * across ** (d - 1))

        ends = -1 / (lipschitz - slope), 1 / (lipschitz + slope)
        return float(quad(section, *ends, points=[0])[0])

    def scale(self, n: Floats) -> Floats:
        return (n * self.volume() * self.moment(self.d / self.alpha)) ** (-1 / self.shape)

    def mean(self, n: Floats) -> Floats:
        return gamma(1 + 1 / self.shape) * self.scale(n)

    def cdf(self, gaps: Floats, n: Floats) -> Floats:
        return np.asarray(-np.expm1(-((np.maximum(gaps, 0) / self.scale(n)) ** self.shape)))


def mean_error(upper: GapLaw, lower: GapLaw, n: Floats) -> Floats:
    """E |prediction − target|, which is half the difference of the two gaps.

    They come from opposite tails of the noise, so they are independent, and the smaller of the two
    has the law of one gap with both tails.
    """
    smaller = upper._replace(tail=upper.tail + lower.tail)
    return (upper.mean(n) + lower.mean(n)) / 2 - smaller.mean(n)
