"""An index for any metric: nothing is known about it, so every sample is looked at."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from liplearn.arrays import Floats, Integers
from liplearn.kernels.slopes import RELATIVE_SLACK
from liplearn.kernels.tree import check_finite

type Distances = Callable[[Floats, Floats], ArrayLike]

PAIRS_PER_CHUNK = 2**16
STEEPEST = np.finfo(float).max


class ScanIndex:
    """A `TreeIndex` for the metric whose `distances(A, B)` has shape (len(A), len(B))."""

    def __init__(self, distances: Distances, features: int, outputs: int) -> None:
        self._distances = distances
        self._samples = np.empty((0, features)), np.empty((0, outputs))

    def __len__(self) -> int:
        return len(self._samples[0])

    def extend(self, X: Floats, y: Floats) -> None:
        check_finite(X, "X")
        check_finite(y, "y")
        self._samples = np.vstack([self._samples[0], X]), np.vstack([self._samples[1], y])

    def samples(self, first_row: int = 0) -> tuple[Floats, Floats]:
        X, y = self._samples
        return X[first_row:], y[first_row:]

    def inputs(self, rows: Integers) -> Floats:
        return self._samples[0][rows]

    def envelopes(
        self,
        queries: Floats,
        lipschitz: Floats,
        radius: Floats | None = None,
        threads: int = 1,
        touching: Integers | None = None,
        outliers: int = 0,
    ) -> Floats:
        if radius is not None:
            raise ValueError("A query can be a box only under a norm, and not under a metric.")
        check_finite(queries, "X")
        X, y = self._samples
        result = np.empty((2, len(queries), y.shape[1]))
        for rows, distance in self._chunks(queries, X):
            for output, values in enumerate(y.T):
                reach = lipschitz[output] * distance
                for side, sign in enumerate([1, -1]):
                    cones = reach + sign * values
                    found = (
                        cones.argpartition(outliers)[:, outliers] if outliers else cones.argmin(1)
                    )
                    result[side, rows, output] = sign * cones[np.arange(len(cones)), found]
                    if touching is not None:
                        touching[side, rows, output] = found
        if not np.isfinite(result).all():
            raise ValueError("lipschitz times the distance to the samples overflows.")
        return result

    def steepest(
        self, allowance: Floats, lipschitz: Floats, first_row: int, count_repeats: bool
    ) -> tuple[Floats, Integers]:
        X, y = self._samples
        constants, pairs = lipschitz.copy(), np.zeros((y.shape[1], 2), dtype=np.int64)
        for rows, distance in self._chunks(X[first_row:], X):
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

    def _chunks(self, points: Floats, X: Floats) -> Iterator[tuple[slice, Floats]]:
        chunk = max(1, PAIRS_PER_CHUNK // len(X))
        for start in range(0, len(points), chunk):
            rows = slice(start, start + chunk)
            yield rows, np.asarray(self._distances(points[rows], X))
