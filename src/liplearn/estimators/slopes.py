"""LACKI's constants, kept up to date as samples arrive."""

import numpy as np

from liplearn.arrays import Floats
from liplearn.envelopes.envelopes import Envelopes


class SteepestPairs:
    """Holds the envelopes' constants at `kappa` times the least that the data allow."""

    def __init__(self, envelopes: Envelopes, allowance: Floats, kappa: Floats | float = 1) -> None:
        self._envelopes, self._allowance, self._kappa = envelopes, allowance, kappa
        self._slopes, self._rows_seen = np.zeros(len(allowance)), 0

    def update(self) -> Envelopes:
        """Take in the samples that arrived since the last call."""
        envelopes, rows = self._envelopes, len(self._envelopes)
        if rows > self._rows_seen:
            self._slopes, _ = envelopes.steepest(
                self._allowance, self._slopes, self._rows_seen, count_repeats=False
            )
            envelopes.lipschitz, self._rows_seen = self._kappa * self._slopes, rows
        return envelopes
