"""Rows with equal inputs. Each distinct input is a setting, and may be measured many times."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from liplearn.arrays import Booleans, Floats, Integers
from liplearn.estimators.calibration import root_mean_square
from liplearn.estimators.folds import thin
from liplearn.estimators.validation import HeldOut

# Fewer are accidents of rounding, and calibrate nothing.
LEAST_REPLICATES, MOST_REPLICATES = 10, 10_000


def number_settings(columns: Iterable[Floats | Integers]) -> Integers:
    """One number for each distinct row, from 0 and in order of first appearance."""
    labels: Integers | int = 0
    for column in columns:
        codes, levels = pd.factorize(column)
        labels, settings = pd.factorize(labels * len(levels) + codes)
        if len(settings) == len(column):
            break
    return np.asarray(labels)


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
        errors, weights = self._errors_by_row(held_out)
        count = len(held_out.rows)
        if len(errors) == count:
            return np.sort(np.abs(errors))
        shares = np.arange(1, count + 1) / count - 1e-12
        return np.quantile(np.abs(errors), shares, weights=weights, method="inverted_cdf")

    def replicates(self) -> Replicates | None:
        """Each measurement is predicted by the mean of the others, without its exact copies."""
        if len(self.means) == len(self._y):
            return None
        measurement = number_settings([self._of_row, self._y])
        copies = np.bincount(measurement)[measurement]
        if self._is_coarse():  # readings tie by chance, so only a common factor is from copying
            copies[:] = np.gcd.reduce(copies)
        others = self._counts[self._of_row] - copies
        rows = np.flatnonzero(others)
        if (1 / copies[rows]).sum().round() < LEAST_REPLICATES:
            return None
        errors = (self._scatter() * (others + copies))[rows] / others[rows]
        replicated = np.unique(self._of_row[rows])
        replicated = replicated[np.argsort(_keys(self.X[replicated]))]
        sizes = np.sort(np.abs(errors[thin(np.arange(len(rows)), MOST_REPLICATES)]))
        return Replicates(self.X[replicated], self.means[replicated], sizes)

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


def _keys(X: Floats) -> np.ndarray:
    """Each row as one value that sorts. Adding 0 makes -0.0 the same bytes as 0.0."""
    return np.ascontiguousarray(X + 0.0).view(f"V{X.itemsize * X.shape[1]}")[:, 0]
