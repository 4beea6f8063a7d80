"""An index for cones that stand on a plane, each output with its own plane and scale."""

from threading import Lock
from typing import Any

import numpy as np

from liplearn.arrays import Floats, Integers
from liplearn.kernels.growing import GrowingTable
from liplearn.kernels.index import TreeIndex
from liplearn.kernels.margins import add_planes
from liplearn.kernels.tree import check_finite


class TiltedIndex:
    """A `TreeIndex` for the cones yᵢ + plane·(x − sᵢ) ± L·Σ scaleⱼ |xⱼ − sᵢⱼ|.

    `planes` and `scales` have shape (outputs, features). Each output's tree holds y − plane·s.
    """

    def __init__(self, planes: Floats, scales: Floats) -> None:
        self._planes, self._scales, self._tilts = planes, scales, abs(planes)
        self._trees = [TreeIndex(scale, 1, 1.0, 1.0) for scale in scales]
        self._y = GrowingTable(len(planes))  # the trees' would come back rounded
        self._lock = Lock()

    def __len__(self) -> int:
        return len(self._y.rows)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._planes, self._scales), self.samples()

    def __setstate__(self, samples: tuple[Floats, Floats]) -> None:
        self.extend(*samples)

    def extend(self, X: Floats, y: Floats) -> None:
        # All checks come first, so that no tree takes samples that another refuses.
        check_finite(X, "X")
        check_finite(y, "y")
        with np.errstate(over="ignore", invalid="ignore"):
            check_finite(X * self._scales.max(axis=0), "X times the slopes")
            residuals = y - np.einsum("ij,oj->io", X, self._planes)  # `@` would round by batch
        check_finite(residuals, "y less X times the slopes")
        with self._lock:
            for tree, column in zip(self._trees, residuals.T, strict=True):
                tree.extend(X, np.ascontiguousarray(column[:, None]))
            self._y.extend(y)

    def samples(self, first_row: int = 0) -> tuple[Floats, Floats]:
        with self._lock:
            return self._trees[0].samples(first_row)[0], self._y.rows[first_row:].copy()

    def inputs(self, rows: Integers) -> Floats:
        return self._trees[0].inputs(rows)

    def envelopes(
        self,
        queries: Floats,
        lipschitz: Floats,
        radius: Floats | None = None,
        threads: int = 1,
        touching: Integers | None = None,
        outliers: int = 0,
    ) -> Floats:
        result = np.empty((2, len(queries), len(self._trees)))
        rows = None if touching is None else np.empty((2, len(queries), 1), np.int64)
        with self._lock:
            for output, tree in enumerate(self._trees):
                one = slice(output, output + 1)
                result[..., one] = tree.envelopes(
                    queries, lipschitz[one], None, threads, rows, outliers
                )
                if touching is not None and rows is not None:
                    touching[..., one] = rows
        # In this norm, a box moves every cone alike.
        radii = radius if radius is None or radius.ndim == 2 else radius[None]
        slopes = self._tilts + lipschitz[:, None] * self._scales
        add_planes(result, queries, radii, self._planes, slopes)
        return result

    def steepest(
        self, allowance: Floats, lipschitz: Floats, first_row: int, count_repeats: bool
    ) -> tuple[Floats, Integers]:
        with self._lock:
            each = zip(self._trees, allowance[:, None], lipschitz[:, None], strict=True)
            found = [
                tree.steepest(allowed, least, first_row, count_repeats)
                for tree, allowed, least in each
            ]
        slopes, pairs = zip(*found, strict=True)
        return np.concatenate(slopes), np.concatenate(pairs)
