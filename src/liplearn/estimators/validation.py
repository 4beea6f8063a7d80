"""The models that the tuner chooses among, and their errors on rows that they have not seen."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from liplearn.arrays import Booleans, Floats, Integers
from liplearn.estimators.folds import FOLDS, Fold, cross_folds, forward_folds, thin
from liplearn.estimators.outliers import far_off
from liplearn.estimators.remoteness import few_levels
from liplearn.estimators.scale_search import ScaleSearch, Split
from liplearn.estimators.trend import fit_linear

Structure = Literal["linear", "interpolation", "linear + interpolation"]

# More rows than these would cost time and hardly move the scales or a quantile.
SEARCH_SAMPLES, SEARCH_ROWS, CALIBRATION_ROWS = 100_000, 4_000, 10_000
MANY_ROWS = 1_000
# With fewer, the scales fit the held-out rows well enough to make their errors look small.
ROWS_PER_SCALE = 50
# More far-off rows than this share are a regime, and no accident.
WILD_SHARE = 0.1


class HeldOut(NamedTuple):
    """Prediction minus measurement at some rows, in the target's units."""

    rows: Integers
    errors: Floats


class Validation:
    """It works, and its slopes are, in units of each column's deviation."""

    def __init__(
        self, X: Floats, y: Floats, fold_of_row: Integers, is_ordered: bool, p: float, alpha: float
    ) -> None:
        self.x_unit, self.y_unit = _deviation(X), float(_deviation(y))
        # Medians, since a wild row would take the others' digits from a mean.
        self.X = np.ascontiguousarray((X - np.median(X[:999], axis=0)) / self.x_unit)
        self.y = (y - np.median(y)) / self.y_unit
        self.fold_of_row, self.is_ordered, self.p, self.alpha = fold_of_row, is_ordered, p, alpha

    @cached_property
    def on_a_grid(self) -> bool:
        return not self.is_ordered and any(few_levels(self.X))

    def tune(self, structure: Structure) -> tuple[Floats, HeldOut]:
        """The best slopes, and the errors to expect of them at new inputs."""
        rows, features = self.X.shape
        if rows < 2:
            return np.zeros(features), HeldOut(np.zeros(0, np.int64), np.zeros(0))
        slopes = self._slopes(structure, self._search_folds())
        if self.is_ordered:
            folds = forward_folds(rows, CALIBRATION_ROWS)
        else:  # from the other end, so that a large table calibrates on rows that tuned nothing
            folds = cross_folds(FOLDS - 1 - self.fold_of_row, CALIBRATION_ROWS, rows)
        if rows >= ROWS_PER_SCALE * features or len(folds) < 2:
            return slopes, self._held_out(structure, slopes, folds)
        halves = folds[::2], folds[1::2]
        untuned = [
            self._held_out(structure, self._slopes(structure, one), other)
            for one, other in (halves, halves[::-1])
        ]
        return slopes, HeldOut(*map(np.concatenate, zip(*untuned, strict=True)))

    def wild_rows(self) -> Booleans:
        """Rows far from the others in a column or from their trend, that predict no others.

        One such row would bend the trend, and its cones would cover every other sample.
        """
        fitted = thin(np.arange(len(self.y)), SEARCH_SAMPLES)
        coefficients, _ = fit_linear(self.X[fitted], self.y[fitted])
        # Rounded, or the last bits of an exact plane would have outliers.
        residuals = np.round(self.y - self.X @ coefficients, 9)
        is_far = np.zeros(len(self.y), bool)
        for marks in map(far_off, [*self.X.T, self.y, residuals]):
            is_far |= marks if marks.sum() <= max(3, WILD_SHARE * len(marks)) else False
        if is_far.sum() == 1 and self.is_a_peak(int(is_far.argmax())):
            is_far[:] = False
        if 2 * is_far.sum() >= len(is_far) or self._predict_one_another(is_far):
            is_far[:] = False
        return is_far

    def is_a_peak(self, row: int) -> bool:
        """Whether the row's nearest neighbour leads up to it, as at a resonance."""
        heights = np.delete(self.y, row) * np.sign(self.y[row])
        nearest = heights[np.delete(np.abs(self.X - self.X[row]).sum(axis=1), row).argmin()]
        return bool((heights > nearest).sum() < 2 and nearest < abs(self.y[row]) < 30 * nearest)

    def _predict_one_another(self, is_far: Booleans) -> bool:
        folds = [
            Fold(np.flatnonzero(self.fold_of_row != fold), np.flatnonzero(is_member))
            for fold in range(FOLDS)
            if (is_member := is_far & (self.fold_of_row == fold)).any()
        ]
        if len(folds) < 2:
            return False
        slopes = self._slopes("interpolation", self._search_folds())
        among, without = (
            np.median(np.abs(self._held_out("interpolation", slopes, each).errors))
            for each in (folds, [Fold(np.flatnonzero(~is_far), np.flatnonzero(is_far))])
        )
        return bool(among < without / 4)

    def _held_out(self, structure: Structure, slopes: Floats, folds: Sequence[Fold]) -> HeldOut:
        errors = [
            -search.splits[0].measured if structure == "linear" else search.errors(slopes)
            for search in (self._search(structure, [fold]) for fold in folds)
        ]
        return HeldOut(np.hstack([f.held_out for f in folds]), self.y_unit * np.hstack(errors))

    def _search_folds(self) -> list[Fold]:
        """Building a fold's tree is most of the work, so many rows are searched in wider folds."""
        is_many = MANY_ROWS < len(self.y) < FOLDS * SEARCH_ROWS and not self.is_ordered
        return cross_folds(self.fold_of_row // (1 + is_many), SEARCH_ROWS, SEARCH_SAMPLES)

    def _slopes(self, structure: Structure, folds: Sequence[Fold]) -> Floats:
        if structure == "linear":
            return np.zeros(self.X.shape[1])
        return self._search(structure, folds).best_slopes(self.on_a_grid)

    def _search(self, structure: Structure, folds: Sequence[Fold]) -> ScaleSearch:
        return ScaleSearch([self._split(structure, *fold) for fold in folds], self.p, self.alpha)

    def _split(self, structure: Structure, fitted: Integers, held_out: Integers) -> Split:
        X, queries = self.X.take(fitted, axis=0), self.X.take(held_out, axis=0)
        y, measured = self.y[fitted], self.y[held_out]
        if structure != "interpolation":
            coefficients, intercept = fit_linear(X, y)
            y -= X @ coefficients + intercept
            measured -= queries @ coefficients + intercept
        return Split(X, y, queries, measured)


def _deviation(values: Floats) -> Floats:
    """The standard deviation, taken in units of the range so that no square overflows, or 1."""
    values = np.asfortranarray(values)
    extent = np.ptp(values, axis=0)
    unit = np.where(extent > 0, extent, 1.0)
    return np.where(extent > 0, np.std(values / unit, axis=0) * unit, 1.0)
