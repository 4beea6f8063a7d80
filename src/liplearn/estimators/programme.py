"""The values of least loss under Lipschitz constraints: which pairs to give the solver, and when.

Throughout, `sites` gives the site of each outcome.
"""

from collections.abc import Callable
from functools import partial
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from liplearn.arrays import Floats, Integers
from liplearn.estimators.losses import Loss
from liplearn.estimators.optimality import Solution
from liplearn.kernels.forest import Forest

# The least and the greatest minimiser of a pinball loss are the only ones of quantiles this much
# lower and higher, relative to the smaller tail.
NUDGE = 2.0**-30
SHORT_CHAIN = 256
COARSENING = 4
TILE = 512
# Only a failure takes this many: 8,192 rows need at most thousands of rounds, and tens of scans.
MOST_ROUNDS = 100_000
MOST_SCANS = 1000

type Limits = Callable[[Integers, Integers], Floats]


class Pairs(NamedTuple):
    """The constraints f[tails] − f[heads] ≤ limits."""

    tails: Integers
    heads: Integers
    limits: Floats

    def take(self, chosen: Integers) -> Pairs:
        return Pairs(self.tails[chosen], self.heads[chosen], self.limits[chosen])


NO_PAIRS = Pairs(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))


def fit_chain(limits: Floats, sites: Integers, outcomes: Floats, loss: Loss) -> Floats:
    """The best values at sites on a line, where sites k and k + 1 differ by at most limits[k]."""
    return _chain(limits, sites, outcomes, _quantiles(loss))[0]


def fit_all_pairs(limits_between: Limits, sites: Integers, outcomes: Floats, loss: Loss) -> Floats:
    """The best values when sites a[i] and b[j] differ by at most limits_between(a, b)[i, j].

    Few of the pairs bind. So this adds some of the pairs that a solution violates until there are
    none: the result is then optimal for all of them.
    """
    lots = np.random.default_rng(0).uniform(0.01, 1, (min(TILE, len(sites)),) * 2) ** 8
    search = partial(_violated_pairs, limits_between, lots)
    return _solve(search, NO_PAIRS, sites, outcomes, _quantiles(loss))[0]


def _quantiles(loss: Loss) -> list[float | None]:
    nudge = NUDGE * min(loss.level, 1 - loss.level)
    return [None] if loss.name == "squared" else [loss.level - nudge, loss.level + nudge]


def _chain(
    limits: Floats, sites: Integers, outcomes: Floats, quantiles: list[float | None]
) -> tuple[Floats, Solution]:
    steps = np.arange(len(limits))
    pairs = Pairs(np.r_[steps, steps + 1], np.r_[steps + 1, steps], np.tile(limits, 2))
    guess = NO_PAIRS
    if len(limits) > SHORT_CHAIN:
        # A round moves a kink by one site, so a coarser line first says where the kinks lie.
        spans = np.add.reduceat(limits, steps[::COARSENING])[: len(limits) // COARSENING]
        coarse = _chain(spans, sites // COARSENING, outcomes, quantiles[:1])[1]
        slopes = np.zeros(len(spans) + 1)
        slopes[np.minimum(coarse.tails, coarse.heads)] = coarse.tails - coarse.heads
        slopes = slopes[steps // COARSENING]
        guess = pairs.take(np.flatnonzero(np.r_[slopes < 0, slopes > 0]))

    def search(values: Floats, errors: Floats) -> Pairs:
        rises = (values - errors)[pairs.tails] - (values + errors)[pairs.heads]
        return pairs if np.any(rises > pairs.limits) else NO_PAIRS

    return _solve(search, guess, sites, outcomes, quantiles)


def _solve(
    search: Callable[[Floats, Floats], Pairs],
    guess: Pairs,
    sites: Integers,
    outcomes: Floats,
    quantiles: list[float | None],
) -> tuple[Floats, Solution]:
    """The mean of the checked minimisers at these quantiles, and the last of them."""
    starts = np.r_[0, np.cumsum(np.bincount(sites))]
    forest = Forest(starts, outcomes[np.argsort(sites, kind="stable")], guess)
    known, minimisers = NO_PAIRS, []
    for quantile in quantiles:
        forest.aim(quantile)
        for _ in range(MOST_SCANS):
            finished = forest.impose(*known, MOST_ROUNDS)
            solution = Solution(*forest.solution())
            violated = search(solution.values, 2 * solution.errors)
            if not (finished and len(violated.limits)):
                break
            known = _joined([known, violated])
        if len(violated.limits) or not solution.is_optimal(sites, outcomes, quantile):
            raise RuntimeError(
                "The exact fit failed its own check of feasibility and optimality. If y or "
                "lipschitz times the distances come near 1e308, use larger units."
            )
        minimisers.append(solution.values)
    return minimisers[0] + (minimisers[-1] - minimisers[0]) / 2, solution


def _violated_pairs(limits_between: Limits, lots: Floats, values: Floats, errors: Floats) -> Pairs:
    """One violated pair, if there is any, from each row and column of each tile of all pairs.

    They are drawn by lot, in favour of steep ones. The very steepest share a few sites, which
    doubles the scans at alpha < 1, and an even draw doubles the rounds in a plane.
    """
    order = np.argsort(-values, kind="stable")  # so that half of the tiles are enough
    blocks = np.array_split(order, max(-(-len(order) // TILE), min(4, len(order))))
    low, high = values - errors, values + errors
    found = [NO_PAIRS]
    for tails, heads in combinations_with_replacement(blocks, 2):
        limits = limits_between(tails, heads)
        rises = low[tails, None] - high[heads]
        violated = rises > limits
        if violated.any():
            with np.errstate(all="ignore"):
                drawn = np.fmax((rises - limits) / limits, 0) * lots[: len(tails), : len(heads)]
            rows = np.r_[np.arange(len(tails)), drawn.argmax(axis=0)]
            columns = np.r_[drawn.argmax(axis=1), np.arange(len(heads))]
            rows, columns = rows[violated[rows, columns]], columns[violated[rows, columns]]
            found.append(Pairs(tails[rows], heads[columns], limits[rows, columns]))
    return _joined(found)


def _joined(parts: list[Pairs]) -> Pairs:
    return Pairs(*map(np.concatenate, zip(*parts, strict=True)))
