"""The bounds that a fixed constant gives along a run, and how far something leaves them."""

import numpy as np

from liplearn.arrays import Floats
from liplearn.envelopes.metric import Metric
from liplearn.envelopes.noise_range import NoiseRange
from liplearn.simulation.windows import highest


class Witness:
    """Remark 2's bounds at each step, from the earlier steps alone.

    `lipschitz` has shape (runs, outputs), and the other arrays (steps, components, runs).
    """

    def __init__(self, metric: Metric, lipschitz: Floats, noise_width: float) -> None:
        self.learners = metric.learners(lipschitz)
        self.noise = NoiseRange(-noise_width / 2, noise_width / 2)
        self.escape = np.full(len(lipschitz), -np.inf)
        """For each run, the furthest that a value has been outside. It is negative if none was."""
        self._is_new = True

    def watch(self, X: Floats, centred: Floats, values: Floats) -> Floats:
        """Checks `values` against the bounds, learns the samples, and returns the envelopes."""
        envelopes = self.learners.replay(X, centred)
        lower, upper = self.noise.bounds(envelopes)
        outside = np.maximum(lower - values, values - upper)
        informed = slice(self._is_new, None)  # the first step has no bounds
        self.escape, self._is_new = np.maximum(self.escape, highest(outside[informed])), False
        return envelopes
