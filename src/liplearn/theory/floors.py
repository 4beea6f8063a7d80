"""The levels at which the sup errors stop when an assumption is broken.

Under bounded noise and dense inputs, the bounds tend to the envelopes of the target's exact values.
With L < L* the prediction's error is then ½ max(|f(a) − f(b)| − L·d(a, b)), and a bound's is twice
that. A noise bound that is off moves each bound by as much, and leaves the prediction alone.
"""

from itertools import product

import numpy as np

from liplearn.arrays import Floats
from liplearn.envelopes.envelopes import Envelopes
from liplearn.problems.regression import Problem

LATTICE_POINTS, REFINEMENTS = 2048, 12
ROUNDING = 1e-12


def error_floors(problem: Problem, lipschitz: float, slack: float = 0) -> Floats:
    """Of the prediction and the upper and lower bound, if the noise bound is `slack` too wide.

    They are read from a lattice, refined around the worst points and the samples that they touch.
    """
    design, dimension = problem.design, problem.design.dimension
    if lipschitz >= problem.target.lipschitz and design.is_dense:
        return abs(np.array([0, slack, slack], float))
    per_axis = round(LATTICE_POINTS ** (1 / dimension))
    lattice = np.indices([per_axis + 1] * dimension).reshape(dimension, -1).T.copy() / per_axis
    # A ridge's detail is lost on a lattice of several dimensions, so each axis gets a fine line.
    lines = 0.5 + np.linspace(-0.5, 0.5, LATTICE_POINTS + 1)[:, None, None] * np.eye(dimension)
    lattice = np.unique(np.vstack([lattice, *lines]), axis=0)
    around = np.array(list(product([-1, 0, 1], repeat=dimension))) / per_axis
    for level in range(1, REFINEMENTS + 1):
        X = design.place(lattice)
        truth, sampled = problem.target(X), np.flatnonzero(design.covers(X))
        exact = Envelopes(problem.space.metric, np.array([float(lipschitz)]))
        exact.extend(X[sampled], truth[sampled, None])
        values, rows = exact.touching(X)
        above, below = values[..., 0] - truth
        errors = abs(np.array([(above + below) / 2, above + slack, below - slack]))
        worst = errors.argmax(axis=1)
        spots = lattice[np.r_[worst, sampled[rows[:, worst].ravel()]]]
        finer = (spots[:, None] + around / 2**level).reshape(-1, dimension)
        lattice = np.unique(np.vstack([lattice, finer.clip(0, 1)]), axis=0)
    floors = errors.max(axis=1)
    return np.where(floors > ROUNDING, floors, 0.0)


def lacki_floor(problem: Problem, allowance: float) -> float:
    """Of the prediction, with λ = `allowance` and dense inputs.

    Too small a λ sends L(n) to infinity, so the prediction is the nearest sample, noise and all.
    Too large a λ stops L(n) at the L whose largest excess |f(a) − f(b)| − L·d(a, b) is the surplus,
    or at 0.
    """
    width = problem.noise.high - problem.noise.low
    if allowance <= width:
        return width / 2 if allowance < width else 0.0
    return min((allowance - width) / 2, float(error_floors(problem, 0)[0]))
