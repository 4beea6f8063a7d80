"""The scale of each feature that gives the least cross-validated squared error.

A prediction is the mean of two cones, those of the samples that touch the ceiling and the floor.
With those two known, its gradient in the scales is a formula, so a step of the search costs one
pass over the held-out rows however many features there are.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from liplearn.arrays import Floats, Integers
from liplearn.kernels.index import TreeIndex

# From a feature that is ignored to one that must match exactly.
LOG_SLOPE_RANGE = (-9.0, 6.0)
MODERATE_SLOPES = (0.15, 0.5, 1.5, 5.0)
STEEP_SLOPE = 30.0
MAX_EVALUATIONS = 40
# Too small to change which sample touches an envelope, and large enough to survive rounding.
TAG_RANGE = 1e-7


@dataclass(frozen=True)
class Fold:
    """The rows that a model is fitted to, and those that it is judged on."""

    fitted: Integers
    held_out: Integers


@dataclass(frozen=True)
class ScaleSearch:
    """For features and a target of unit variance.

    It moves the cones' slope along each feature, lipschitz · scale ** alpha, which keeps one
    range for every alpha.
    """

    X: Floats
    y: Floats
    p: float
    alpha: float

    def best_slopes(self, folds: Sequence[Fold]) -> Floats:
        """Far too gentle a slope predicts a constant, and far too steep a one the nearest sample.

        Both are plateaus, so a steep start is searched only beside a moderate one.
        """
        ones = np.ones(self.X.shape[1])
        error = {
            slope: np.mean(self.errors(slope * ones, folds) ** 2)
            for slope in (*MODERATE_SLOPES, STEEP_SLOPE)
        }
        starts = {min(slopes, key=error.__getitem__) for slopes in (MODERATE_SLOPES, error)}
        searches = [
            minimize(
                self.log_error,
                np.log(start * ones),
                args=(folds,),
                jac=True,
                method="L-BFGS-B",
                bounds=[LOG_SLOPE_RANGE] * len(ones),
                options={"maxfun": MAX_EVALUATIONS, "maxls": 5, "ftol": 1e-4},
            )
            for start in sorted(starts)
        ]
        return np.asarray(np.exp(min(searches, key=lambda search: search.fun).x))

    def constant_and_scale(self, slopes: Floats) -> tuple[float, Floats]:
        return float(slopes.max()), (slopes / slopes.max()) ** (1 / self.alpha)

    def errors(self, slopes: Floats, folds: Sequence[Fold]) -> Floats:
        """Prediction minus measurement, for the held-out rows of each fold in turn."""
        return np.concatenate(
            [
                self._envelopes(slopes, fold, self.y[fold.fitted, None]).mean(axis=0)[:, 0]
                - self.y[fold.held_out]
                for fold in folds
            ]
        )

    def untuned_errors(self, folds: Sequence[Fold]) -> Floats:
        """The errors of each half of the folds, under the best slopes for the other half."""
        halves = folds[::2], folds[1::2]
        return np.concatenate(
            [self.errors(self.best_slopes(one), other) for one, other in (halves, halves[::-1])]
        )

    def log_error(self, log_slopes: Floats, folds: Sequence[Fold]) -> tuple[float, Floats]:
        """The logarithm of the mean squared error, and its gradient."""
        slopes = np.exp(log_slopes)
        touching = np.hstack([self._touching_samples(slopes, fold) for fold in folds])
        held_out = np.concatenate([fold.held_out for fold in folds])
        reach, gradient = self._cones(slopes, np.abs(self.X[held_out] - self.X[touching]))
        errors = (self.y[touching].sum(axis=0) + reach[0] - reach[1]) / 2 - self.y[held_out]
        squares = errors @ errors + np.finfo(float).eps
        return np.log(squares / len(errors)), errors @ (gradient[0] - gradient[1]) / squares

    def _touching_samples(self, slopes: Floats, fold: Fold) -> Integers:
        """The rows that set the ceiling and the floor at each held-out row, shape (2, rows).

        A second output, raised by a tiny multiple of each sample's position, has its envelopes
        raised by that of the sample that touches them.
        """
        y, step = self.y[fold.fitted], TAG_RANGE / len(fold.fitted)
        bounds = self._envelopes(slopes, fold, np.column_stack([y, y + step * np.arange(len(y))]))
        position = np.rint((bounds[..., 1] - bounds[..., 0]) / step).astype(np.int64)
        return fold.fitted.take(position, mode="clip")

    def _envelopes(self, slopes: Floats, fold: Fold, outputs: Floats) -> Floats:
        lipschitz, scale = self.constant_and_scale(slopes)
        index = TreeIndex(scale, outputs.shape[1], self.p, self.alpha)
        index.extend(self.X[fold.fitted], outputs)
        return index.envelopes(self.X[fold.held_out], np.full(outputs.shape[1], lipschitz))

    def _cones(self, slopes: Floats, gaps: Floats) -> tuple[Floats, Floats]:
        """How far a cone rises over these gaps, and the derivatives in the slopes' logarithms."""
        lipschitz, scale = self.constant_and_scale(slopes)
        gaps = gaps * scale
        largest = gaps.max(axis=-1, keepdims=True)
        weights = (gaps / np.where(largest > 0, largest, 1)) ** self.p
        total = np.maximum(weights.sum(axis=-1, keepdims=True), 1)
        reach = lipschitz * (largest * total ** (1 / self.p)) ** self.alpha
        return reach[..., 0], reach * weights / total
