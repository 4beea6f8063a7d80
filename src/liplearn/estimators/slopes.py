"""The least constants that the data allow, kept up to date as samples arrive."""

import numpy as np

from liplearn.arrays import Floats
from liplearn.kernels.index import Index


class SteepestPairs:
    """For each output, the steepest pair of samples, if it is steeper than `least`."""

    def __init__(self, index: Index, allowance: Floats, least: Floats, count_repeats: bool) -> None:
        self.index, self.allowance, self.count_repeats = index, allowance, count_repeats
        self.slopes = least
        self.pairs = np.zeros((len(least), 2), dtype=np.int64)
        self._rows_seen = 0

    def update(self) -> bool:
        """Take in the samples that arrived since the last call, and say whether a slope rose."""
        rows = len(self.index)
        if rows == self._rows_seen:
            return False
        slopes, pairs = self.index.steepest(
            self.allowance, self.slopes, self._rows_seen, self.count_repeats
        )
        rose = slopes > self.slopes
        any_rose = True in rose.tolist()  # several times faster than rose.any()
        if any_rose:
            self.slopes, self.pairs = slopes, np.where(rose[:, None], pairs, self.pairs)
        self._rows_seen = rows
        return any_rose
