"""A solution of the exact fit, and the proof that it is one."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from liplearn.arrays import Floats, Integers

# Relative to the terms that are summed in one tree of binding constraints, so that an outlier
# excuses no error elsewhere.
TOLERANCE = 1e-12


class Solution(NamedTuple):
    """Values at the sites, and the constraints f[tails] − f[heads] ≤ limits that hold them back."""

    values: Floats
    errors: Floats  # bounds on the rounding of the values
    tails: Integers
    heads: Integers
    limits: Floats
    flows: Floats  # the Lagrange multipliers

    def is_optimal(self, sites: Integers, outcomes: Floats, quantile: float | None) -> bool:
        """The Karush–Kuhn–Tucker conditions, for a solution that is feasible.

        The loss is the pinball loss at `quantile`, or with None the squared loss.
        """
        values, errors, tails, heads, limits, flows = self
        count = len(values)
        residuals, rounding = outcomes - values[sites], 2 * errors[sites]
        if quantile is None:
            least, most = residuals - rounding, residuals + rounding
            terms = TOLERANCE * abs(residuals) + rounding
        else:
            least = np.where(residuals > rounding, quantile, quantile - 1)
            most = np.where(residuals < -rounding, quantile - 1, quantile)
            terms = np.full(len(sites), TOLERANCE)
        trees = connected_components(coo_array((flows + 1, (tails, heads)), (count, count)))[1]
        leeway = np.bincount(trees[sites], terms)[trees]
        held = np.bincount(tails, flows, count) - np.bincount(heads, flows, count)
        slack = limits - (values[tails] - values[heads])
        return bool(
            np.isfinite(leeway + errors).all()
            and np.all((flows >= 0) & (slack <= 2 * (errors[tails] + errors[heads])))
            and np.all(np.bincount(sites, least) <= held + leeway)
            and np.all(np.bincount(sites, most) >= held - leeway)
        )
