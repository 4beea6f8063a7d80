"""The scale of each feature that gives the least cross-validated squared error.

A prediction is the mean of two cones, those of the samples that touch the ceiling and the floor.
With those two known, its gradient in the scales is a formula, so a step of the search costs one
pass over the held-out rows however many features there are.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from liplearn.arrays import Floats
from liplearn.envelopes.envelopes import Envelopes
from liplearn.envelopes.metric import Metric
from liplearn.estimators.folds import thin

# From a feature that is ignored to one that must match exactly.
LOG_SLOPE_RANGE = (-9.0, 6.0)
EQUAL_SLOPES = (0.15, 0.5, 1.5, 5.0)
MAIN_EFFECT_FACTORS = (0.5, 1.5, 5.0)
MAIN_EFFECT_BINS, MAIN_EFFECT_ROWS = 8, 4_000
MAX_STEPS, PATIENCE = 30, 5
# In the logarithm of the mean squared error.
PROGRESS = 2e-3
LEAPS = (2.0, 0.7)
# Held-out values, summed over all leaps. Scattered rows need them only where they are few.
GRID_BUDGET, SCATTER_BUDGET = 2_000_000, 60_000
# Of slopes that do equally well on a grid, the gentlest do best between its points.
STEEPNESS_PENALTY = 0.01


class Split(NamedTuple):
    """Samples, and the held-out rows that they are to predict."""

    X: Floats
    y: Floats
    queries: Floats
    measured: Floats


@dataclass(frozen=True)
class ScaleSearch:
    """For features of unit variance.

    It moves the cones' slope along each feature, lipschitz · scale ** alpha, which keeps one
    range for every alpha.
    """

    splits: Sequence[Split]
    p: float
    alpha: float

    def best_slopes(self, on_a_grid: bool) -> Floats:
        """Far too gentle a slope predicts a constant, and far too steep a one the nearest sample.

        Both are plateaus, and a grid has many more, so the search starts from good guesses, and
        leaps where the gradient leaves it.
        """
        X, y, *_ = self.splits[0]
        unit = np.log(y.std() or 1.0)
        limits = np.add(LOG_SLOPE_RANGE, unit)
        effects = _main_effects(X, y) + 1e-3 * np.exp(unit)
        starts = [np.full(X.shape[1], np.log(slope) + unit) for slope in EQUAL_SLOPES]
        starts += [np.log(factor * effects) for factor in MAIN_EFFECT_FACTORS]
        start = np.clip(min(starts, key=self.log_error), *limits)
        budget = GRID_BUDGET if on_a_grid else SCATTER_BUDGET
        trials = budget // sum(split.queries.size for split in self.splits)
        return np.exp(self._leap(self._descend(start, limits), limits, trials))

    def errors(self, slopes: Floats) -> Floats:
        """Prediction minus measurement, for the held-out rows of each split in turn."""
        empty = self._envelopes(slopes)
        return np.concatenate(
            [
                empty.with_samples(X, y[:, None]).predict(queries)[:, 0] - measured
                for X, y, queries, measured in self.splits
            ]
        )

    def log_error(self, log_slopes: Floats) -> float:
        return _log_mean_square(self.errors(np.exp(log_slopes)))

    def log_error_and_gradient(self, log_slopes: Floats) -> tuple[float, Floats]:
        empty, errors, gaps = self._envelopes(np.exp(log_slopes)), [], []
        for X, y, queries, measured in self.splits:
            envelopes, rows = empty.with_samples(X, y[:, None]).touching(queries)
            errors.append(empty.noise.prediction(envelopes)[:, 0] - measured)
            gaps.append(queries - X.take(rows[..., 0], axis=0))
        error = np.concatenate(errors)
        assert isinstance(empty.metric, Metric)
        rises = empty.lipschitz * empty.metric.shares(np.hstack(gaps))
        value = _log_mean_square(error)
        return value, error @ (rises[0] - rises[1]) / (len(error) * np.exp(value))

    def _descend(self, log_slopes: Floats, limits: Floats) -> Floats:
        """Rprop, which uses only the gradient's signs: the error has kinks everywhere."""
        steps, last = np.full(len(log_slopes), 0.7), np.zeros(len(log_slopes))
        best, least = log_slopes, [np.inf]
        for _ in range(MAX_STEPS):
            error, gradient = self.log_error_and_gradient(log_slopes)
            best = log_slopes if error < least[-1] else best
            least.append(min(error, least[-1]))
            if len(least) > PATIENCE and least[-PATIENCE - 1] - least[-1] < PROGRESS:
                break
            signs = np.sign(gradient)
            steps = np.minimum(steps * np.array([1, 1.3, 0.5])[(signs * last).astype(int)], 1.5)
            log_slopes = np.clip(log_slopes - signs * steps, *limits)
            last = np.where(signs * last < 0, 0, signs)
        return best

    def _leap(self, log_slopes: Floats, limits: Floats, trials: int) -> Floats:
        """Multiply all slopes, and then each, for as long as that pays."""
        if trials < 2 * len(log_slopes):
            return log_slopes
        least, features = self._cost(log_slopes), np.arange(len(log_slopes))
        for size in 2 * LEAPS:
            before = least
            for moved in [features, *np.argsort(-log_slopes)]:
                for leap in (-size, size):
                    start = log_slopes
                    while (trials := trials - 1) >= 0:
                        trial = np.clip(log_slopes + leap * np.isin(features, moved), *limits)
                        if (value := self._cost(trial)) > least - PROGRESS:
                            break
                        log_slopes, least = trial, value
                    if log_slopes is not start:
                        break
            if least > before - 10 * PROGRESS and size == LEAPS[-1]:
                break
        return log_slopes

    def _cost(self, log_slopes: Floats) -> float:
        steepness = np.logaddexp.reduce(log_slopes)
        return float(self.log_error(log_slopes) + STEEPNESS_PENALTY * steepness)

    def _envelopes(self, slopes: Floats) -> Envelopes:
        lipschitz, scale = constant_and_scale(slopes, self.alpha)
        return Envelopes(Metric(len(slopes), self.p, self.alpha, scale), np.array([lipschitz]))


def constant_and_scale(slopes: Floats, alpha: float) -> tuple[float, Floats]:
    steepest = float(slopes.max())
    return steepest, (slopes / (steepest or 1)) ** (1 / alpha)


def _log_mean_square(errors: Floats) -> float:
    return float(np.log(errors @ errors / len(errors) + np.finfo(float).eps ** 2))


def _main_effects(X: Floats, y: Floats) -> Floats:
    """The typical slope along each feature, of an additive model of steps fitted by backfitting."""
    rows = thin(np.arange(len(y)), MAIN_EFFECT_ROWS)
    columns, unexplained = X[rows].T, y[rows]
    shares = np.arange(1, MAIN_EFFECT_BINS) / MAIN_EFFECT_BINS
    edges = np.sort(columns)[:, (shares * len(rows)).astype(int)]
    # A level that fills most of a column is all of its edges, and must not absorb its neighbours.
    bins = [
        np.unique(np.searchsorted(e, c) + (c >= e[0]), return_inverse=True)[1]
        for c, e in zip(columns, edges, strict=True)
    ]
    effects, slopes = np.zeros(columns.shape), np.zeros(len(columns))
    for _ in range(4):
        for feature, (column, bin_of_row) in enumerate(zip(columns, bins, strict=True)):
            counts, explained = np.bincount(bin_of_row), unexplained + effects[feature]
            heights = np.bincount(bin_of_row, explained) / counts
            effects[feature] = heights[bin_of_row]
            unexplained = explained - effects[feature]
            rises, runs = np.diff(heights), np.diff(np.bincount(bin_of_row, column) / counts)
            slopes[feature] = np.sqrt(rises**2 @ (1 / runs) / runs.sum()) if len(runs) else 0.0
    return slopes
