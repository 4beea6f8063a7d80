"""The limit law of the gap between a bound and the target, at an interior point.

The gap exceeds δ if no sample falls in a cone of depth δ under the point. For uniform inputs the
number that do is Poisson in the limit, with a mean of the order n·δ^(η + d/α). So the gap is
Weibull, and no constant is left to fit. At alpha < 1 a slope widens the cone by a share that fades
with δ, but so slowly that it is kept.
"""

from math import exp, gamma, lgamma
from typing import NamedTuple

import numpy as np
from scipy.integrate import quad
from scipy.optimize import brentq
from scipy.special import roots_sh_jacobi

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
    """Of the target, along one axis. It must be below L."""
    periodic: bool = False

    @property
    def shape(self) -> float:
        return self.eta + self.d / self.alpha

    def moment(self, power: float) -> float:
        """E (δ − t)₊^power / δ^(η + power), where t is the noise's distance from its bound."""
        eta = self.eta
        return self.tail * exp(lgamma(eta + 1) + lgamma(power + 1) - lgamma(eta + power + 1))

    def volume(self, depth: float = 0) -> float:
        """Of the cone's base {u: L‖u‖^α + slope·u₁ ≤ depth}, over depth^(d/α).

        It is summed over its slices across u₁, in units of its radius on a flat target.
        """
        d, p, power, share = self.d, self.p, 1 / self.alpha, self.slope / self.lipschitz
        tilt = share * (depth / self.lipschitz) ** (power - 1)
        if tilt == 0:
            return float(ball_volume(d, p) / self.lipschitz ** (d * power))

        def radius(u: float) -> float:
            return float((1 - tilt * u) ** power)

        def section(u: float) -> float:
            across = radius(u) * max(1 - abs(u / radius(u)) ** p, 0) ** (1 / p)
            return float(ball_volume(d - 1, p) * across ** (d - 1))

        limits = -1.001 * (1 - share) ** -power, 1
        ends = [brentq(lambda u: radius(u) - abs(u), 0, limit) for limit in limits]
        return float(quad(section, *ends, points=[0])[0] / self.lipschitz ** (d * power))

    def scale(self, n: Floats) -> Floats:
        return (n * self.volume() * self.moment(self.d / self.alpha)) ** (-1 / self.shape)

    def mean(self, n: Floats) -> Floats:
        if not self._widens:
            return gamma(1 + 1 / self.shape) * self.scale(n)
        gaps = np.multiply.outer(np.linspace(0, 40 ** (1 / self.shape), 1000), self.scale(n))
        return np.asarray(np.trapezoid(1 - self.cdf(gaps, n), gaps, axis=0))

    def cdf(self, gaps: Floats, n: Floats) -> Floats:
        hazard = (np.maximum(gaps, 0) / self.scale(n)) ** self.shape
        return np.asarray(-np.expm1(-hazard * (self._widening(gaps) if self._widens else 1)))

    @property
    def _widens(self) -> bool:
        return self.alpha < 1 and self.slope > 0

    def _widening(self, gaps: Floats) -> Floats:
        """Of the volume, averaged over the depths that a sample's noise leaves of each gap."""
        depths = np.linspace(0, 0.99 * (self.lipschitz - self.slope), 40)  # then it spans the cube
        volumes = np.array(list(map(self.volume, depths)))
        # They follow a Beta law, which an atom at the noise's bound gathers at 1.
        power = self.d / self.alpha
        shares, weights = roots_sh_jacobi(8, power + max(self.eta, 1e-6), power + 1)
        widths = np.interp(np.multiply.outer(gaps, shares), depths, volumes / volumes[0])
        return np.asarray(widths @ weights / weights.sum())


def mean_error(upper: GapLaw, lower: GapLaw, n: Floats) -> Floats:
    """E |prediction − target|, which is half the difference of the two gaps.

    They come from opposite tails of the noise, so they are independent, and the smaller of the two
    has the law of one gap with both tails.
    """
    smaller = upper._replace(tail=upper.tail + lower.tail)
    return (upper.mean(n) + lower.mean(n)) / 2 - smaller.mean(n)
