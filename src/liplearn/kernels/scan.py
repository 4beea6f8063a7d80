"""An index for any metric: nothing is known about it, so every sample is looked at."""

from collections.abc import Callable, Iterator
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from liplearn.arrays import Floats, Integers
from liplearn.kernels.index import Index
from liplearn.kernels.slopes import RELATIVE_SLACK
from liplearn.kernels.tree import check_finite

Metric: TypeAlias = Callable[[Floats, Floats], ArrayLike]

PAIRS_PER_CHUNK = 2**16
STEEPEST = np.finfo(float).max


class ScanIndex(Index):
    """For the distance metric(x, s) ** alpha, where `metric(A, B)` has shape (len(A), len(B))."""

    def __init__(self, metric: Metric, features: int, outputs: int, alpha: float) -> None:
        self._metric, self._alpha = metric, alpha
        self._samples = np.empty((0, features)), np.empty((0, outputs))

    def __len__(self) -> int:
        return len(self._samples[0])

    def extend(self, X: Floats, y: Floats) -> None:
        check_finite(X, "X")
        check_finite(y, "y")
        self._samples = np.vstack([self._samples[0], X]), np.vstack([self._samples[1], y])

    def samples(self) -> tuple[Floats, Floats]:
        return self._samples

    def empty(self) -> Self:
        X, y = self._samples
        return type(self)(self._metric, X.shape[1], y.shape[1], self._alpha)

    def envelopes(
        self, queries: Floats, lipschitz: Floats, shift: float = 0.0, threads: int = 1
    ) -> Floats:
        check_finite(queries, "X")
        X, y = self._samples
        result = np.empty((2, len(queries), y.shape[1]))
        for rows, distance in self._distances(queries, X, shift):
            for output, values in enumerate(y.T):
                reach = lipschitz[output] * distance
                result[0, rows, output] = (values + reach).min(axis=1)
                result[1, rows, output] = (values - reach).max(axis=1)
        if not np.isfinite(result).all():
            raise ValueError("lipschitz times the distance to the samples overflows.")
        return result

    def steepest(
        self, allowance: Floats, lipschitz: Floats, first_row: int, count_repeats: bool
    ) -> tuple[Floats, Integers]:
        X, y = self._samples
        constants, pairs = lipschitz.copy(), np.zeros((y.shape[1], 2), dtype=np.int64)
        for rows, distance in self._distances(X[first_row:], X, 0.0):
            for output, values in enumerate(y.T):
                new = values[first_row:][rows, None]
                rounding = RELATIVE_SLACK * (abs(new) + abs(values) + allowance[output])
                rise = abs(new - values) - allowance[output] - rounding
                slope = np.where(rise > 0, STEEPEST if count_repeats else 0.0, 0.0)
                np.divide(rise, distance, out=slope, where=distance > 0)
                row, other = np.unravel_index(slope.argmax(), slope.shape)
                if slope[row, other] > constants[output]:
                    constants[output] = slope[row, other]
                    pairs[output] = other, first_row + rows.start + row
        return constants, pairs

    def _distances(self, points: Floats, X: Floats, shift: float) -> Iterator[tuple[slice, Floats]]:
        chunk = max(1, PAIRS_PER_CHUNK // len(X))
        for start in range(0, len(points), chunk):
            rows = slice(start, start + chunk)
            distance = np.asarray(self._metric(points[rows], X), dtype=float)
            expected = len(points[rows]), len(X)
            if distance.shape != expected:
                raise ValueError(
                    f"metric(A, B) must have shape (len(A), len(B)) = {expected}, "
                    f"but has shape {distance.shape}."
                )
            if not 0 <= distance.min() <= distance.max() < np.inf:
                raise ValueError("metric returned a distance that is negative, NaN or infinite.")
            if shift:
                distance = np.maximum(distance + shift, 0)
            yield rows, distance if self._alpha == 1 else distance**self._alpha
