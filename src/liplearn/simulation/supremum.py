"""The sup norm of an interpolator's errors, bracketed by branch and bound.

A fixed grid reads too low by an amount that grows with n, and so bends a measured rate. Here a
cell is split for as long as the error on it might exceed the largest seen by more than the
tolerance.
"""

from enum import IntEnum
from itertools import product
from typing import NamedTuple

import numpy as np

from liplearn.arrays import Floats
from liplearn.kernels.index import Index
from liplearn.problems.regression import Problem

TOLERANCE = 0.01  # of every sup error that the studies report
CELLS_AT_ONCE = 2**14
ROUNDING = 1e-12


class Error(IntEnum):
    PREDICTION = 0  # |f̂ − f|
    UPPER = 1  # |upper bound − f|
    LOWER = 2  # |lower bound − f|
    CROSSING = 3  # lower bound − upper bound, which is positive only if the constants are wrong


class Bracket(NamedTuple):
    """Each supremum lies between its two entries, indexed by `Error`."""

    attained: Floats
    ceiling: Floats


def bracket_errors(
    problem: Problem,
    index: Index,
    lipschitz: float,
    tolerances: dict[Error, float],
    max_cells: float = np.inf,
) -> Bracket:
    """Bracket the listed errors to their relative tolerances. The others come out loose.

    So do all, though they stay true, if the search needs more than `max_cells` cells.
    """
    space, errors = problem.space, _Errors(problem, index, lipschitz)
    wanted, tolerance = list(tolerances), np.array(list(tolerances.values()))
    corners = np.array(list(product([-0.25, 0.25], repeat=space.d)))
    attained, ceiling = np.full((2, len(Error)), -np.inf)
    if space.alpha < 1:
        # The error peaks in cusps at the samples, which the cells' centres near only slowly.
        attained = errors.at(index.samples()[0]).max(axis=1)

    per_axis = 2 ** (9 // space.d)  # a coarser first level would cost the same, and settle nothing
    pending = [(space.grid(per_axis**space.d), 1 / per_axis)]
    while pending:
        centres, side = pending.pop()
        values, limits = errors.on_cells(centres, space.cube_radius(side))
        attained = np.maximum(attained, values.max(axis=1))
        enough = attained[wanted] + tolerance * attained[wanted] + ROUNDING
        max_cells -= len(centres)
        can_split = max_cells > 0 and side > 2.0**-50  # double precision ends there
        split = (limits[wanted] > enough[:, None]).any(axis=0) & can_split
        ceiling = np.maximum(ceiling, np.where(split, -np.inf, limits).max(axis=1))

        parents, step = centres[split], max(1, CELLS_AT_ONCE // len(corners))
        for start in range(0, len(parents), step):
            children = parents[start : start + step, None] + side * corners
            pending.append((children.reshape(-1, space.d), side / 2))
    return Bracket(attained, np.maximum(ceiling, attained))


class _Errors:
    def __init__(self, problem: Problem, index: Index, lipschitz: float) -> None:
        self.problem, self.index, self.lipschitz = problem, index, np.array([float(lipschitz)])

    def at(self, points: Floats) -> Floats:
        envelopes, target = self._envelopes(points, 0.0), self.problem.target(points)
        return self._worst(envelopes, envelopes, target, target)

    def on_cells(self, centres: Floats, radius: float) -> tuple[Floats, Floats]:
        """The errors at the centres, and upper limits on them within `radius`."""
        envelopes, target = self._envelopes(centres, 0.0), self.problem.target(centres)
        if self.problem.space.alpha == 1:
            reach = self.lipschitz * radius * np.array([[1], [-1]])
            outer, inner = envelopes + reach, envelopes - reach
        else:  # far tighter than the Hölder bound, away from the samples
            outer, inner = self._envelopes(centres, radius), self._envelopes(centres, -radius)
        low, high = self.problem.target.enclose(centres, target, radius)
        return self._worst(envelopes, envelopes, target, target), self._worst(
            outer, inner, low, high
        )

    def _envelopes(self, points: Floats, shift: float) -> Floats:
        return self.index.envelopes(points, self.lipschitz, shift)[..., 0]

    def _worst(self, outer: Floats, inner: Floats, low: Floats, high: Floats) -> Floats:
        """Given the envelopes at their widest and narrowest, and the target's range."""
        noise = self.problem.noise
        above = (outer[0] + inner[1]) / 2 - noise.centre - low
        below = high - (inner[0] + outer[1]) / 2 + noise.centre
        return np.array(
            [
                np.maximum(above, below),
                np.maximum(outer[0] - noise.low - low, high - inner[0] + noise.low),
                np.maximum(high - outer[1] + noise.high, inner[1] - noise.high - low),
                inner[1] - inner[0] - (noise.high - noise.low),
            ]
        )
