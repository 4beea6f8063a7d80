"""What a user could write instead: each computes both envelopes of Definition 1, on one thread."""

import math
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

import numba
import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

from liplearn.arrays import Floats

type Envelopes = Callable[[Floats], tuple[Floats, Floats]]
BLOCK = 256  # points that stay in the first-level cache together


def cdist_scan(X: Floats, y: Floats, lipschitz: float, p: float, alpha: float) -> Envelopes:
    chunk = max(1, 2**16 // len(X))

    def envelopes(queries: Floats) -> tuple[Floats, Floats]:
        ceiling, floor = np.empty((2, len(queries)))
        for start in range(0, len(queries), chunk):
            rows = slice(start, start + chunk)
            reach = lipschitz * cdist(queries[rows], X, "minkowski", p=p) ** alpha
            ceiling[rows], floor[rows] = (y + reach).min(axis=1), (y - reach).max(axis=1)
        return ceiling, floor

    return envelopes


def lifted_tree(X: Floats, y: Floats, lipschitz: float, p: float, alpha: float) -> Envelopes:
    """For p = alpha = 1: the nearest sample from below, with y / L as one more coordinate."""
    tree = cKDTree(np.column_stack([X, y / lipschitz]), balanced_tree=False)
    low, high = y.min(), y.max()

    def reach(queries: Floats, level: float) -> Floats:
        lifted = np.column_stack([queries, np.full(len(queries), level / lipschitz)])
        distance: Floats = tree.query(lifted, p=1)[0]
        return lipschitz * distance

    return lambda queries: (low + reach(queries, low), high - reach(queries, high))


def numba_scan(X: Floats, y: Floats, lipschitz: float, p: float, alpha: float) -> Envelopes:
    columns, loops = np.ascontiguousarray(X.T), _compile(X.shape[1], p, alpha)

    def envelopes(queries: Floats) -> tuple[Floats, Floats]:
        if len(queries) < BLOCK:
            return loops.over_samples(columns, y, queries, lipschitz)
        return loops.over_queries(X, y, np.ascontiguousarray(queries.T), lipschitz)

    return envelopes


def all_pairs_constant(X: Floats, y: Floats, allowance: float, p: float) -> float:
    """Definition 13, for distinct inputs."""
    return _compile(X.shape[1], p, 1.0).all_pairs(X, y, allowance)


def numpy_rescan(columns: Floats, y: Floats, point: Floats, lipschitz: float) -> Floats:
    """The Euclidean prediction by coordinate, over the last axis. Others are trials."""
    squares = (columns[0] - point[0]) ** 2
    for column, coordinate in zip(columns[1:], point[1:], strict=True):
        squares += (column - coordinate) ** 2
    reach = lipschitz * np.sqrt(squares, out=squares)
    prediction: Floats = ((y + reach).min(axis=-1) + (y - reach).max(axis=-1)) / 2
    return prediction


class _Loops(NamedTuple):
    over_queries: Callable[[Floats, Floats, Floats, float], tuple[Floats, Floats]]
    over_samples: Callable[[Floats, Floats, Floats, float], tuple[Floats, Floats]]
    all_pairs: Callable[[Floats, Floats, float], float]


@cache
def _compile(d: int, p: float, alpha: float) -> _Loops:
    """With the metric as a constant, each inner loop becomes one vectorised pass.

    Numba does not vectorise a running minimum, so each lane keeps its own. Nor does it vectorise
    through an index that might be negative, so those are unsigned.
    """
    jit: Callable[..., Any] = partial(numba.njit, fastmath=True, error_model="numpy")

    # The compiler unrolls this many axes, and more take further passes through `earlier`.
    axes = math.gcd(d, 8)

    def accumulate_of(
        total: float, columns: Floats, column: int, point: Floats, first: int
    ) -> float:
        for axis in range(axes):
            row = np.uint64(first + axis)
            gap = abs(columns[row, np.uint64(column)] - point[row])
            if p == 1:
                total += gap
            elif p == 2:
                total += gap * gap
            else:
                total = gap if gap > total else total
        return total

    def prepare_of(earlier: Floats, columns: Floats, start: int, count: int, point: Floats) -> None:
        for first in range(0, d - axes, axes):
            for i in range(count):
                earlier[i] = accumulate(
                    earlier[i] if first else 0.0, columns, start + i, point, first
                )

    def distance_of(earlier: Floats, columns: Floats, start: int, i: int, point: Floats) -> float:
        total = accumulate(earlier[i] if d > axes else 0.0, columns, start + i, point, d - axes)
        total = math.sqrt(total) if p == 2 else total
        return math.sqrt(total) if alpha == 0.5 else float(total)

    accumulate, prepare, distance = (
        jit(function, forceinline=True) for function in [accumulate_of, prepare_of, distance_of]
    )

    def over_queries(
        X: Floats, y: Floats, columns: Floats, lipschitz: float
    ) -> tuple[Floats, Floats]:
        count, earlier = columns.shape[1], np.empty(BLOCK)
        ceiling, floor = np.full(count, 1e300), np.full(count, -1e300)
        for start in range(0, count, BLOCK):
            block = columns[:, start : start + BLOCK].copy()
            up, down = ceiling[start : start + BLOCK], floor[start : start + BLOCK]
            for row, value in enumerate(y):
                point = X[row]
                prepare(earlier, block, 0, len(up), point)
                for i in range(len(up)):
                    reach = lipschitz * distance(earlier, block, 0, i, point)
                    up[i], down[i] = min(up[i], value + reach), max(down[i], value - reach)
        return ceiling, floor

    def over_samples(
        columns: Floats, y: Floats, queries: Floats, lipschitz: float
    ) -> tuple[Floats, Floats]:
        ceiling, floor = np.empty(len(queries)), np.empty(len(queries))
        earlier = np.empty(BLOCK)
        for row, point in enumerate(queries):
            up, down = np.full(BLOCK, 1e300), np.full(BLOCK, -1e300)
            for start in range(0, len(y), BLOCK):
                values = y[start : start + BLOCK]
                prepare(earlier, columns, start, len(values), point)
                for i in range(len(values)):
                    reach = lipschitz * distance(earlier, columns, start, i, point)
                    up[i], down[i] = min(up[i], values[i] + reach), max(down[i], values[i] - reach)
            ceiling[row], floor[row] = up.min(), down.max()
        return ceiling, floor

    def all_pairs(X: Floats, y: Floats, allowance: float) -> float:
        columns, steepest, earlier = X.T.copy(), np.zeros(BLOCK), np.empty(BLOCK)
        for start in range(0, len(y), BLOCK):
            for row in range(start + 1, len(y)):
                values, value, point = y[start : min(start + BLOCK, row)], y[row], X[row]
                prepare(earlier, columns, start, len(values), point)
                for i in range(len(values)):
                    rise = abs(values[i] - value) - allowance
                    steepest[i] = max(
                        steepest[i], rise / distance(earlier, columns, start, i, point)
                    )
        return float(steepest.max())

    return _Loops(jit(over_queries), jit(over_samples), jit(all_pairs))
