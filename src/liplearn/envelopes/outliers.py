"""Whether some k rows can take the blame for every conflict.

Conflicts are the edges of a graph, and the wrong rows must cover them. The least cover is hard to
find, so a refutation rests on a lower limit of its size: the rows with over k conflicts, which any
cover of k holds, and a fractional matching of the other edges. That passes k if k + 1 conflicts are
disjoint, as they are where bounds cross.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

from liplearn.arrays import Integers
from liplearn.envelopes.conflicts import RoundedRows, find_conflict
from liplearn.envelopes.envelopes import Envelopes
from liplearn.envelopes.rounding import Rounding

ROWS_AT_ONCE = 64
MOST_OUTLIERS = 1000  # a proof lists up to k² conflicts, and more would take gigabytes
COUNTED = 4 * MOST_OUTLIERS  # of one row's conflicts
DEPTH = 15  # of the envelopes against which rows are ranked


class Excuses:
    """Some rows that are set aside, so that a new row is cheap to check against the others."""

    def __init__(self, envelopes: Envelopes) -> None:
        self._envelopes, self._outliers = envelopes.with_outliers(0), envelopes.outliers
        self._excused, self._others = np.zeros(0, np.int64), self._envelopes
        self._others_seen = 0

    def culprits(self, rounding: Rounding) -> list[int]:
        """If it is proved that too many rows are wrong, those with the most conflicts."""
        if skipped := len(self._excused):
            self._others.extend(*self._envelopes.samples(len(self._others) + skipped))
        if not self._has_new_conflict(rounding):
            return []
        rows = RoundedRows(self._envelopes, rounding, 0)
        order = self._strangest_first(rows)
        self._excuse(rows, order[: self._outliers])
        if not self._has_new_conflict(rounding):
            return []

        edges, forced, is_proved = _list_conflicts(rows, order, self._outliers)
        cover = _greedy_cover(edges, order)
        if is_proved:
            return cover
        self._excuse(rows, np.array(cover, np.int64) if len(cover) <= self._outliers else forced)
        self._others_seen = len(order) - len(self._excused)
        return []

    def _has_new_conflict(self, rounding: Rounding) -> bool:
        first_row, self._others_seen = self._others_seen, len(self._others)
        return find_conflict(self._others, rounding.without(self._excused), first_row) is not None

    def _excuse(self, rows: RoundedRows, excused: Integers) -> None:
        others = np.delete(np.arange(len(rows.X)), excused)
        self._others = rows.envelopes_of(others) if len(excused) else self._envelopes
        self._excused, self._others_seen = np.sort(excused), 0

    def _strangest_first(self, rows: RoundedRows) -> Integers:
        """By how far each row lies outside envelopes that the outliers do not reach."""
        every = np.arange(len(rows.X))
        # Thinned until about half of DEPTH outliers are left.
        some = np.random.default_rng(0).permutation(every)[:: 1 + 2 * self._outliers // DEPTH]
        robust = rows.envelopes_of(some).with_outliers(min(DEPTH, len(some) // 2))
        return np.argsort(-rows.beyond(every, robust), kind="stable")


def _list_conflicts(
    rows: RoundedRows, suspects: Integers, outliers: int
) -> tuple[Integers, Integers, bool]:
    """The edges, up to a proof if there is one; the rows with too many; and whether there is."""
    edges, size = np.zeros((0, 2), np.int64), len(rows.X)
    while True:
        forced = np.flatnonzero(np.bincount(edges.ravel()) > outliers)
        first, second = edges[~np.isin(edges, forced).any(axis=1)].T
        ends = np.r_[first, second].astype(np.int32), np.r_[second, first].astype(np.int32)
        graph = csr_array((np.ones(len(ends[0]), bool), ends), shape=(size, size))
        is_proved = len(forced) + (maximum_bipartite_matching(graph) >= 0).sum() / 2 > outliers
        if is_proved or not len(suspects):
            return edges, forced, is_proved
        if len(suspects := rows.suspects(suspects, rows.envelopes_of(suspects))):
            these = suspects[:ROWS_AT_ONCE]
            partners = rows.suspects(suspects, rows.envelopes_of(these))
            found = np.sort(rows.pairs(these, partners, COUNTED), axis=1)
            edges, suspects = np.vstack([edges, np.unique(found, axis=0)]), suspects[len(these) :]


def _greedy_cover(edges: Integers, rows: Integers) -> list[int]:
    """The row with the most conflicts, then the one with the most that are left, and so on.

    The first in `rows` wins a tie.
    """
    ends, cover = np.argsort(rows)[edges.ravel()], []
    counts = np.bincount(ends, minlength=1)
    partners, starts = ends[np.argsort(ends) ^ 1], np.r_[0, counts.cumsum()]
    while counts[worst := counts.argmax()] > 0:
        cover.append(int(rows[worst]))
        counts[partners[starts[worst] : starts[worst + 1]]] -= 1
        counts[worst] = 0
    return cover
