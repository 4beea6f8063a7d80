"""From a ceiling and a floor to a prediction and to bounds."""

import numpy as np
from numpy.typing import ArrayLike

from liplearn.arrays import Floats

HALF = np.array(0.5)


class NoiseRange:
    """The least and the greatest noise: numbers, or one for each output.

    Its methods take the ceiling and the floor, as a pair or stacked.
    """

    def __init__(self, low: ArrayLike, high: ArrayLike) -> None:
        self.low, self.high = _operand(low), _operand(high)
        self.width: Floats = np.subtract(high, low, dtype=float)
        is_biased = np.count_nonzero((self.high != -self.low) & (self.width < np.inf))
        self._bias = _operand((self.low + self.high) / 2) if is_biased else None

    def prediction(self, envelopes: Floats | tuple[Floats, Floats]) -> Floats:
        """Definition 1's midpoint, less the middle of the noise if that is bounded."""
        midpoint: Floats = (envelopes[0] + envelopes[1]) * HALF
        return midpoint if self._bias is None else midpoint - self._bias

    def bounds(self, envelopes: Floats | tuple[Floats, Floats]) -> tuple[Floats, Floats]:
        """Remark 2's lower and upper bounds. They cross where the constants are wrong."""
        return envelopes[1] - self.high, envelopes[0] - self.low


def _operand(value: ArrayLike) -> Floats:
    """On one query, NumPy is three times faster with an array of no axes than with a row."""
    entries = np.ravel(value).tolist()
    return np.array(entries[0] if len(set(entries)) == 1 else entries, dtype=float)


EXACT = NoiseRange(0.0, 0.0)
