"""Laws of the largest gap of one bound, for a flat target and uniform inputs on the unit cube."""

from math import comb, pi
from typing import NamedTuple

import numpy as np

from liplearn.arrays import Floats
from liplearn.theory.gaps import GapLaw


class Distribution(NamedTuple):
    values: Floats
    cdf: Floats

    @property
    def mean(self) -> float:
        return float(self.values[0] + np.trapezoid(1 - self.cdf, self.values))


def uncovered_spots(d: int, in_orthant: Floats, on_facet: Floats) -> Floats:
    """The expected number of separate spots at which the gap exceeds δ, for p = ∞.

    The arguments are the expected samples in one orthant of the cone of depth δ, and those that
    the orthant meets as it slides by one unit. A cone on a face of dimension j keeps 2^j orthants.
    It marks a spot if it is empty, and a sample stops it from sliding in each of j directions.
    Spots are taken to be Poisson, which is a clumping heuristic and not a proof.
    """
    logarithms = [
        np.log(comb(d, j) * 2.0 ** (d - j))
        + j * np.log(2.0 ** (j - 1) * on_facet)
        - 2.0**j * in_orthant
        for j in range(d + 1)
    ]
    with np.errstate(over="ignore"):
        return np.asarray(np.exp(logarithms).sum(axis=0))


def sup_gap(law: GapLaw, n: float) -> Distribution | None:
    """None where no law is known."""
    if law.slope or law.periodic:
        return None
    gaps = law.scale(np.array(n)) * np.geomspace(1e-3, 100 * 2**law.d, 4000) ** (1 / law.shape)
    if law.d == 1 or law.p == np.inf:
        spots = _clumps(law, n, gaps)
    elif (law.d, law.p, law.alpha, law.eta) == (2, 2, 1, 1):
        spots = _penrose_higgs(law, n, gaps)
    else:
        return None
    # Below its peak the count falls only because the spots merge.
    return Distribution(gaps, np.exp(-np.maximum.accumulate(spots[::-1])[::-1]))


def _clumps(law: GapLaw, n: float, gaps: Floats) -> Floats:
    in_orthant, on_facet = (
        n * law.moment(power) * gaps**law.eta * (gaps / law.lipschitz) ** power
        for power in [law.d / law.alpha, (law.d - 1) / law.alpha]
    )
    return uncovered_spots(law.d, in_orthant, on_facet)


def _penrose_higgs(law: GapLaw, n: float, gaps: Floats) -> Floats:
    """The cover time of a Johnson–Mehl tessellation of the unit square (arXiv:2405.17687)."""
    side = np.cbrt(n * law.tail * law.lipschitz)
    with np.errstate(invalid="ignore"):  # with a side below 1 there is no prediction
        x = pi * (side * gaps / law.lipschitz) ** 3 - 6 * np.log(side) - 4 * np.log(np.log(side))
    inside, along_edges = np.cbrt(81 / (4 * pi)), 4 * np.cbrt(9 / (2 * pi**2))
    return np.asarray(inside * np.exp(-x / 3) + along_edges * np.exp(-x / 6))
