"""A range for each partial derivative, in the place of a metric."""

from copy import copy
from typing import Self

import numpy as np

from liplearn.arrays import Floats
from liplearn.kernels.tilted import TiltedIndex


class SlopeRanges:
    """Less the plane of its middle slopes, an output has constant 1 in the 1-norm that is scaled
    by half of each range. The methods are `Metric`'s.

    `slopes` has shape (outputs, features, 2). The ranges are widened by the share `rounding` of
    the middle slopes, since the errors of subtracting the plane grow with a sample's distance.
    """

    function, alpha = None, 1.0

    def __init__(self, slopes: Floats, rounding: float) -> None:
        least, greatest = slopes[..., 0] / 2, slopes[..., 1] / 2
        self.features, self.rounding, self.planes = slopes.shape[1], rounding, least + greatest
        self.halves = greatest - least + rounding * abs(self.planes)
        self.scale = abs(self.planes) + self.halves

    def of_output(self, output: int) -> Self:
        one, row = copy(self), slice(output, output + 1)
        one.planes, one.halves, one.scale = self.planes[row], self.halves[row], self.scale[row]
        return one

    def lengths(self, gaps: Floats) -> Floats:
        """The most that any output can change across each gap."""
        return np.asarray(abs(gaps) @ self.scale.max(axis=0))

    def cone_gradients(self, gaps: Floats) -> Floats:
        return np.asarray(np.sign(gaps) * self.halves)

    def leeway(self, X: Floats, errors: Floats) -> Floats:
        return errors

    def separation(self, A: Floats, B: Floats, leeway: Floats) -> tuple[Floats, Floats, Floats]:
        return self.across(A[:, None] - B, leeway)

    def across(self, gaps: Floats, leeway: Floats) -> tuple[Floats, Floats, Floats]:
        furthest = (abs(gaps) + leeway) @ self.halves.T
        return furthest, gaps @ self.planes.T, leeway @ abs(self.planes).T

    def empty_index(self, outputs: int) -> TiltedIndex:
        return TiltedIndex(self.planes, self.halves)
