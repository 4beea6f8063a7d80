"""Rows with equal inputs. Each distinct input is a setting, and may be measured many times."""

from typing import NamedTuple

import numpy as np

from liplearn.arrays import Booleans, Floats, Integers
from liplearn.estimators.calibration import root_mean_square
from liplearn.estimators.validation import HeldOut

# Fewer are accidents of rounding, and calibrate nothing.
LEAST_REPLICATES, MOST_REPLICATES = 10, 10_000


class Replicates(NamedTuple):
    """The settings that were measured more than once, their predictions, and the errors there."""

    settings: Floats
    predictions: Floats
    errors: Floats

    def find(self, X: Floats) -> tuple[Booleans, Integers]:
        """Which queries are among the settings, and where."""
        known, keys = _keys(self.settings), _keys(X)
        at = np.searchsorted(known, keys) % len(known)
        return known[at] == keys, at


class Settings:
    """A model is fitted to one mean a setting, so that no fold holds a copy of another's row."""

    def __init__(self, X: Floats, y: Floats, labels: Integers) -> None:
        self.labels, first, self._of_row, self._counts = np.unique_all(labels)
        self.X, self._y = X[first], y
        self.means = np.asarray(np.bincount(self._of_row, y) / self._counts)

    def rmse(self, held_out: HeldOut) -> float:
        return root_mean_square(*self._errors_by_row(held_out))

    def sorted_errors(self, held_out: HeldOut) -> Floats:
        """The size of the rows' errors, in as many values as settings were held out."""
        return _sorted_sizes(*self._errors_by_row(held_out), len(held_out.rows))

    def replicates(self) -> Replicates | None:
        """Each measurement is predicted by the mean of the others, without its own copies."""
        if len(self.means) == len(self._y):
            return None
        copies = self._copies()
        others = self._counts[self._of_row] - copies
        rows = np.flatnonzero(others)
        if (count := round((1 / copies[rows]).sum())) < LEAST_REPLICATES:
            return None
        counts = self._counts[self._of_row[rows]]
        errors = self._scatter()[rows] * counts / others[rows]
        replicated = np.unique(self._of_row[rows])
        replicated = replicated[np.argsort(_keys(self.X[replicated]))]
        sizes = _sorted_sizes(errors, 1 / counts, min(count, MOST_REPLICATES))
        return Replicates(self.X[replicated], self.means[replicated], sizes)

    def _copies(self) -> Integers:
        """How many rows hold each row's measurement, be it rounded as by another export."""
        order = np.lexsort([self._y, self._of_row])
        low, high = self._y[order[:-1]], self._y[order[1:]]
        is_copy = low == high
        if not (is_coarse := self._is_coarse()):
            is_copy |= high - low <= 2.0**-23 * np.abs(high)
            for digits in range(10):
                is_copy |= (low.round(digits) == high) | (high.round(digits) == low)
        measurement = np.empty_like(order)
        measurement[order] = np.cumsum(np.r_[True, ~is_copy | (np.diff(self._of_row[order]) > 0)])
        copies = np.bincount(measurement)[measurement]
        # Coarse readings tie by chance, so only a factor that all counts share is from copying.
        return np.full_like(copies, np.gcd.reduce(copies)) if is_coarse else copies

    def _is_coarse(self) -> bool:
        """Whether readings of one setting differ, but typically by a step or two of their scale."""
        scatter, steps = np.abs(self._scatter()), np.diff(np.unique(self._y))
        differs = scatter > 1e-6 * steps.min(initial=np.inf)
        return bool(differs.mean() > 0.25 and np.median(scatter[differs]) < 2 * steps.min())

    def _scatter(self) -> Floats:
        return np.asarray(self.means[self._of_row] - self._y)

    def _errors_by_row(self, held_out: HeldOut) -> tuple[Floats, Floats]:
        """With weights that count each setting once."""
        of_setting = np.full(len(self.means), np.nan)
        of_setting[held_out.rows] = held_out.errors
        errors = of_setting[self._of_row] + self._scatter()
        is_known = ~np.isnan(errors)
        return errors[is_known], 1 / self._counts[self._of_row[is_known]]


def _sorted_sizes(errors: Floats, weights: Floats, count: int) -> Floats:
    """That many values with the weighted distribution of the errors' sizes."""
    if len(errors) == count and np.all(weights == weights[:1]):
        return np.sort(np.abs(errors))
    shares = np.arange(1, count + 1) / count - 1e-12
    return np.quantile(np.abs(errors), shares, weights=weights, method="inverted_cdf")


def _keys(X: Floats) -> np.ndarray:
    """Each row as one value that sorts. Adding 0 makes -0.0 the same bytes as 0.0."""
    return np.ascontiguousarray(X + 0.0).view(f"V{X.itemsize * X.shape[1]}")[:, 0]
