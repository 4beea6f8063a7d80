"""The sup norm of an interpolator's errors. A grid would read ever lower, and bend the rate."""

from enum import IntEnum

import numpy as np

from liplearn.arrays import Floats
from liplearn.envelopes.branch_and_bound import Bracket, bracket_suprema
from liplearn.envelopes.envelopes import Envelopes
from liplearn.problems.regression import Problem

TOLERANCE = 0.01  # of every sup error that the studies report
ROUNDING = 1e-12


class Error(IntEnum):
    PREDICTION = 0  # |f̂ − f|
    UPPER = 1  # |upper bound − f|
    LOWER = 2  # |lower bound − f|
    # With their signs and the noise's true range, these two fall to 0 whatever the constants are.
    UPPER_GAP = 3  # upper bound − f
    LOWER_GAP = 4  # f − lower bound


def crossing(envelopes: Envelopes, points: Floats | None = None) -> float:
    """The largest excess of the lower bound over the upper, which is positive only if the samples
    refute the constants. Without `points` it is over the whole domain, since a sample attains it.
    """
    lower, upper = envelopes.bounds(envelopes.samples()[0] if points is None else points)
    return float((lower - upper).max())


def bracket_errors(
    problem: Problem,
    envelopes: Envelopes,
    tolerances: dict[Error, float],
    max_cells: float = np.inf,
) -> Bracket:
    """Bracket the listed errors to their relative tolerances. The others come out loose."""
    space, target, design, noise = problem.space, problem.target, problem.design, envelopes.noise

    def errors(parameters: Floats, radius: Floats) -> tuple[Floats, Floats]:
        centres, radius = design.place(parameters), np.full(space.d, design.stretch * radius[0])
        values, outer, inner = (part[..., 0] for part in envelopes.enclose(centres, radius))
        truth = target(centres)
        low, high = target.enclose(centres, truth, space.cube_radius(2 * radius[0]))
        return worst(values, values, truth, truth), worst(outer, inner, low, high)

    def worst(outer: Floats, inner: Floats, low: Floats, high: Floats) -> Floats:
        """Given the envelopes at their widest and narrowest, and the target's range."""
        highest, lowest = (outer[0], inner[1]), (inner[0], outer[1])
        most = noise.prediction(highest), *noise.bounds(highest)[::-1]
        least = noise.prediction(lowest), *noise.bounds(lowest)[::-1]
        misses = [np.maximum(up - low, high - down) for up, down in zip(most, least, strict=True)]
        gaps = outer[0] - problem.noise.low - low, high - outer[1] + problem.noise.high
        return np.array([*misses, *gaps])

    # The error peaks in cusps at the samples, which the cells' centres near only slowly.
    has_cusps = space.alpha < 1 or max_cells < np.inf

    return bracket_suprema(
        errors,
        np.zeros(design.dimension),
        np.ones(design.dimension),
        absolute=np.array([ROUNDING if error in tolerances else np.inf for error in Error]),
        relative=np.array([tolerances.get(error, 0) for error in Error]),
        hints=envelopes.samples()[0] if has_cusps and design.dimension == space.d else None,
        max_cells=max_cells,
    )
