"""A tree that can be shared by threads, interrupted and pickled. `Envelopes` has the contract."""

from array import array
from bisect import bisect
from concurrent.futures import ThreadPoolExecutor
from threading import Lock
from typing import Any

import numpy as np

from liplearn.arrays import Floats, Integers
from liplearn.kernels.envelopes import Search
from liplearn.kernels.growing import GrowingTable
from liplearn.kernels.slopes import steepest
from liplearn.kernels.tree import Tree

# A share of a search is short enough for Ctrl-C even if no box excludes anything.
WORK_PER_SHARE = 2**31
QUERIES_PER_TILE = 32
MAX_TILES_PER_SHARE = 128


class TreeIndex:
    """For the distance ‖scale · (x − s)‖_p ** alpha."""

    def __init__(
        self, scale: Floats, outputs: int, p: float, alpha: float, period: float = np.inf
    ) -> None:
        self._arguments = scale, outputs, p, alpha, period
        self._columns = len(scale) + outputs
        self._tree = Tree(*self._arguments)
        self._counts = array("q", [0])  # after each call of `extend`
        self._inputs = GrowingTable(len(scale))  # by row, which the tree is not; filled on demand
        # The kernels release the GIL, so another thread could move a tree under a search.
        self._lock = Lock()

    def __len__(self) -> int:
        return len(self._tree)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments, self.samples()

    def __setstate__(self, samples: tuple[Floats, Floats]) -> None:
        self.extend(*samples)

    def extend(self, X: Floats, y: Floats) -> None:
        with self._lock:
            self._tree.extend(X, y)
            self._counts.append(len(self._tree))

    def samples(self, first_row: int = 0) -> tuple[Floats, Floats]:
        with self._lock:
            start = self._batch_start(first_row)
            X, y = self._tree.samples(start)
        return X[first_row - start :], y[first_row - start :]

    def inputs(self, rows: Integers) -> Floats:
        with self._lock:
            if (known := len(self._inputs.rows)) < len(self._tree):
                self._inputs.extend(self._tree.samples(known)[0])
            return self._inputs.rows[rows]

    def envelopes(
        self,
        queries: Floats,
        lipschitz: Floats,
        radius: Floats | None = None,
        threads: int = 1,
        touching: Integers | None = None,
        outliers: int = 0,
    ) -> Floats:
        """If `touching` is given, it is filled with the rows that attain the result."""
        radii = radius if radius is None or radius.ndim == 2 else radius[None]
        with self._lock:
            search = Search(self._tree, lipschitz, queries, radii, touching, outliers)
            if len(queries) <= QUERIES_PER_TILE:
                search.run(0, QUERIES_PER_TILE)
            else:
                self._run_in_shares(search, len(queries), threads)
            return search.result()

    def _run_in_shares(self, search: Search, queries: int, threads: int) -> None:
        # The shares do not depend on the number of threads, so neither can the result.
        tiles = WORK_PER_SHARE // (QUERIES_PER_TILE * len(self._tree) * self._columns)
        share = QUERIES_PER_TILE * min(max(tiles, 1), MAX_TILES_PER_SHARE)
        starts = range(0, queries, share)
        if threads == 1 or len(starts) == 1:
            for start in starts:
                search.run(start, share)
        else:
            with ThreadPoolExecutor(threads) as pool:
                list(pool.map(lambda start: search.run(start, share), starts))

    def steepest(
        self, allowance: Floats, lipschitz: Floats, first_row: int, count_repeats: bool
    ) -> tuple[Floats, Integers]:
        with self._lock:
            start = self._batch_start(first_row)
            return steepest(self._tree, allowance, lipschitz, start, count_repeats)

    def _batch_start(self, row: int) -> int:
        """The tree sorts a batch as a whole, so it can find its later rows only from such a start.

        A model that is unpickled or loaded has one batch, and may have checked a part of it.
        """
        return self._counts[bisect(self._counts, row) - 1]
