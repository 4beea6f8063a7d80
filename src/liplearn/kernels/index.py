"""Samples that can be searched: what the estimators and the simulations build on.

All arrays are C-contiguous float64. X has shape (samples, features), y (samples, outputs), and
the constants (outputs,).
"""

from abc import ABC, abstractmethod
from concurrent.futures import ThreadPoolExecutor
from threading import Lock
from typing import Any, Self

from liplearn.arrays import Floats, Integers
from liplearn.kernels.envelopes import Search
from liplearn.kernels.slopes import steepest
from liplearn.kernels.tree import Tree

# A share of a search is short enough for Ctrl-C even if no box excludes anything.
WORK_PER_SHARE = 2**31
QUERIES_PER_TILE = 32
MAX_TILES_PER_SHARE = 128


class Index(ABC):
    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def extend(self, X: Floats, y: Floats) -> None:
        """Add samples, or raise `ValueError` and add none."""

    @abstractmethod
    def samples(self) -> tuple[Floats, Floats]:
        """X and y, in the order of their arrival."""

    @abstractmethod
    def empty(self) -> Self:
        """An index with the same metric and no samples."""

    @abstractmethod
    def envelopes(
        self, queries: Floats, lipschitz: Floats, shift: float = 0.0, threads: int = 1
    ) -> Floats:
        """The ceiling and the floor of Definition 1, with shape (2, queries, outputs).

        A `shift` of ±h replaces every distance r, before alpha, with max(r ± h, 0). That bounds
        the envelopes on the ball of radius h around each query.
        """

    @abstractmethod
    def steepest(
        self, allowance: Floats, lipschitz: Floats, first_row: int, count_repeats: bool
    ) -> tuple[Floats, Integers]:
        """Raise each constant to the largest (|y − y'| − allowance) / distance of a pair.

        Only pairs with a row from `first_row` on are looked at. Pairs at distance 0 are left
        out, or with `count_repeats` are as steep as a float can be and may end the search.
        Returns the constants, and the two rows that set each one that rose.
        """

    def pruned(self, lipschitz: Floats) -> Self:
        """An index without the samples that touch no envelope at these constants."""
        X, y = self.samples()
        ceiling, floor = self.envelopes(X, lipschitz)
        survives = ((y <= ceiling) | (y >= floor)).any(axis=1)
        survivors = self.empty()
        survivors.extend(X[survives], y[survives])
        return survivors


class TreeIndex(Index):
    """For the distance ‖scale · (x − s)‖_p ** alpha."""

    def __init__(self, scale: Floats, outputs: int, p: float, alpha: float) -> None:
        self._arguments = scale, outputs, p, alpha
        self._columns = len(scale) + outputs
        self._tree = Tree(*self._arguments)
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

    def samples(self) -> tuple[Floats, Floats]:
        with self._lock:
            return self._tree.samples()

    def empty(self) -> Self:
        return type(self)(*self._arguments)

    def envelopes(
        self, queries: Floats, lipschitz: Floats, shift: float = 0.0, threads: int = 1
    ) -> Floats:
        return self._search(queries, lipschitz, shift, threads, False).result()

    def touching(self, queries: Floats, lipschitz: Floats) -> tuple[Floats, Integers]:
        """The envelopes, and for each entry a row that attains it, counted in order of arrival."""
        search = self._search(queries, lipschitz, 0.0, 1, True)
        return search.result(), search.touching

    def _search(
        self, queries: Floats, lipschitz: Floats, shift: float, threads: int, with_rows: bool
    ) -> Search:
        with self._lock:
            search = Search(self._tree, lipschitz, queries, shift, with_rows)
            if len(queries) <= QUERIES_PER_TILE:
                search.run(0, QUERIES_PER_TILE)
            else:
                self._run_in_shares(search, len(queries), threads)
            return search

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
            return steepest(self._tree, allowance, lipschitz, first_row, count_repeats)
