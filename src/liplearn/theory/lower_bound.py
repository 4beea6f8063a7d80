"""Le Cam's lower bound on the mean error at a point, for any estimator, under `power` noise.

No estimator can be right about both f = 0 and a cone of height δ while the samples cannot tell
them apart. If ρ is the Hellinger affinity of one sample under the two, its mean error on one of
them is at least δ/2 · (1 − √(1 − ρ^(2n))).
"""

import numpy as np

from liplearn.arrays import Floats
from liplearn.problems.spaces import Space
from liplearn.theory.gaps import ball_volume


def squared_hellinger(shifts: Floats, eta: float) -> Floats:
    """Between the noise and itself shifted by at most its bound, which is the unit."""

    def root_density(depth: Floats) -> Floats:
        return np.sqrt(eta / 2 * np.minimum(depth, 2 - depth) ** (eta - 1))

    # Up to the middle, by symmetry, and in log depth, since the density may be singular at 0.
    depth = np.geomspace(shifts * np.exp(-20 / min(eta, 1)), 1 - shifts / 2, 4000)
    squares = (root_density(depth + shifts) - root_density(depth)) ** 2
    return np.asarray(shifts**eta / 2 + np.trapezoid(squares * depth, np.log(depth), axis=0))


def least_error(n: Floats, space: Space, eta: float, bound: float, lipschitz: float) -> Floats:
    """For uniform inputs and the centre of the cube, over the targets with this constant."""
    tallest = min(bound, lipschitz * 0.5**space.alpha)
    known = np.geomspace(1e-13, 1, 200)
    shares = (np.arange(200) + 0.5) / 200  # of the cone's base
    heights = tallest * np.geomspace(1e-10, 1, 1500)
    shifts = np.outer(heights / bound, 1 - shares ** (space.alpha / space.d))
    table = np.log(np.maximum(squared_hellinger(known, eta), 1e-300))
    distances = np.exp(np.interp(np.log(shifts), np.log(known), table)).mean(axis=1)
    base = ball_volume(space.d, space.p) * (heights / lipschitz) ** (space.d / space.alpha)
    variation = np.sqrt(-np.expm1(2 * np.outer(n, np.log1p(-base * distances))))
    return np.asarray((heights / 2 * (1 - variation)).max(axis=1))
