"""The values of least loss under Lipschitz constraints, as a linear or quadratic programme."""

from collections.abc import Callable

import clarabel
import numpy as np
from scipy import sparse
from sklearn.utils import gen_batches

from liplearn.arrays import Floats, Integers
from liplearn.estimators.losses import Loss

NEIGHBOURS = 10
# Of a constraint, relative to the spread of the outcomes.
TOLERANCE = 1e-7
SCAN_ENTRIES = 2**20


def fit_chain(limits: Floats, sites: Integers, outcomes: Floats, loss: Loss) -> Floats:
    """The best values at sites on a line, where sites k and k + 1 differ by at most limits[k].

    `sites` gives the site of each outcome.
    """
    steps = np.arange(len(limits))
    pairs = np.array([np.r_[steps, steps + 1], np.r_[steps + 1, steps]])
    return _solve(pairs, np.tile(limits, 2), sites, outcomes, loss)


def fit_all_pairs(
    limits_from: Callable[[slice], Floats], sites: Integers, outcomes: Floats, loss: Loss
) -> Floats:
    """The best values when sites i and j differ by at most limits_from(rows)[i, j].

    Few of the pairs bind. So this starts from near neighbours, and adds the pairs that a solution
    violates until there are none: the result is then optimal for all of them.
    """
    count = int(sites.max()) + 1
    pairs, limits = _tightest_pairs(limits_from, np.zeros(count), np.inf)
    while True:
        values = _solve(pairs, limits, sites, outcomes, loss)
        # The solver's own error on the pairs that it was given is no reason to go round again.
        error = np.max(values[pairs[0]] - values[pairs[1]] - limits, initial=0)
        slack = -2 * error - TOLERANCE * _spread(outcomes)
        violated, their_limits = _tightest_pairs(limits_from, values, slack)
        if not len(their_limits):
            return values
        pairs, limits = np.hstack([pairs, violated]), np.r_[limits, their_limits]


def _tightest_pairs(
    limits_from: Callable[[slice], Floats], values: Floats, below: float
) -> tuple[Integers, Floats]:
    """For each i, the few j with the least slack in fᵢ − fⱼ ≤ limit, if below the given level."""
    count = len(values)
    few = min(NEIGHBOURS, count - 1)
    pairs, limits = [], []
    for rows in gen_batches(count, max(1, SCAN_ENTRIES // count)):
        block = limits_from(rows)
        slack = block + values - values[rows, None]
        np.fill_diagonal(slack[:, rows], np.inf)
        tight = np.flatnonzero(slack.min(axis=1) < below)
        first = np.repeat(tight, few)
        second = np.argpartition(slack[tight], few, axis=1)[:, :few].ravel()
        keep = slack[first, second] < below
        pairs.append([first[keep] + rows.start, second[keep]])
        limits.append(block[first[keep], second[keep]])
    return np.hstack(pairs), np.concatenate(limits)


def _spread(outcomes: Floats) -> float:
    return float(np.abs(outcomes - np.median(outcomes)).mean()) or 1.0


def _solve(
    pairs: Integers, limits: Floats, sites: Integers, outcomes: Floats, loss: Loss
) -> Floats:
    """Minimise the loss subject to fᵢ − fⱼ ≤ limit for each pair (i, j)."""
    centre, spread = float(np.median(outcomes)), _spread(outcomes)
    targets = (outcomes - centre) / spread
    count = int(sites.max()) + 1
    identity = sparse.eye_array(count, format="csr")
    # The optimum lies within the range of the outcomes, and vast limits would only cost accuracy.
    bounds = np.minimum(limits / spread, 2 * np.ptp(targets) + 1)
    constraints, select = identity[pairs[0]] - identity[pairs[1]], identity[sites]

    if loss.name == "squared":
        quadratic, linear = select.T @ select, -select.T @ targets
    else:
        # One more variable an outcome, held above the size of its residual.
        sizes = sparse.eye_array(len(sites))
        constraints = sparse.block_array([[constraints, None], [select, -sizes], [-select, -sizes]])
        bounds = np.r_[bounds, targets, -targets]
        linear = np.r_[(1 - 2 * loss.level) * np.bincount(sites), np.ones(len(sites))]
        quadratic = sparse.csc_array((len(linear),) * 2)

    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_threads = False, 1
    cones = [clarabel.NonnegativeConeT(len(bounds))]
    for refine in (False, True):  # refining each step doubles the time, and is seldom needed
        settings.iterative_refinement_enable = refine
        solution = clarabel.DefaultSolver(
            quadratic.tocsc(), linear, constraints.tocsc(), bounds, cones, settings
        ).solve()
        if solution.status == clarabel.SolverStatus.Solved:
            break
    if solution.status not in (clarabel.SolverStatus.Solved, clarabel.SolverStatus.AlmostSolved):
        raise RuntimeError(f"The solver stopped short of the optimum: {solution.status}.")
    return np.asarray(centre + spread * np.array(solution.x[:count]))
