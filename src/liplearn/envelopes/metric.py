"""The distance between inputs, and the kernels that serve it."""

from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from liplearn.arrays import Floats, refuse_masked
from liplearn.kernels.index import TreeIndex
from liplearn.kernels.learners import Learners
from liplearn.kernels.pairwise import pairwise
from liplearn.kernels.scan import Distances, ScanIndex

# A user's function is probed this far from a point, relative to it. A step as small as rounding
# would be taken at full price by a metric that only asks whether two values are equal.
PROBE = 2.0**-10


class Metric:
    """‖scale · (x − s)‖_p ** alpha, or function(x, s) ** alpha.

    With a `period`, every axis is a circle of that length, and points lie within one turn.

    >>> Metric(2, p=1, scale=np.array([1.0, 10.0])).distances([[0, 0]], [[1, 0], [1, 1]])
    array([[ 1., 11.]])
    """

    planes = np.zeros(())  # the cones stand level, unlike those of `SlopeRanges`

    def __init__(
        self,
        features: int,
        p: float = 2,
        alpha: float = 1.0,
        scale: Floats | None = None,
        function: Distances | None = None,
        period: float = np.inf,
    ) -> None:
        if not 0 < _number(alpha) <= 1:
            raise ValueError(f"alpha must be above 0 and at most 1, but is {alpha!r}.")
        if not _number(p) >= 1:
            raise ValueError(f"p must be at least 1, or numpy.inf, but is {p!r}.")
        if function is not None and not callable(function):
            raise ValueError(
                f"metric must be a function of two arrays of points, but is {function!r}."
            )
        if function is not None and (scale is not None or p != 2):
            raise ValueError("metric replaces the norm, so p and scale cannot be given with it.")
        self.features, self.function, self.period = features, function, period
        self.p, self.alpha = float(p), float(alpha)
        self.scale = np.ones(features) if scale is None else scale

    def distances(self, A: ArrayLike, B: ArrayLike) -> Floats:
        """Between two sets of finite points, with shape (len(A), len(B))."""
        A, B = np.ascontiguousarray(A, float), np.ascontiguousarray(B, float)
        if self.function is None:
            return pairwise(A, B, self.scale, self.p, self.alpha, self.period)
        return self._call(A, B) if self.alpha == 1 else self._call(A, B) ** self.alpha

    def lengths(self, gaps: Floats) -> Floats:
        """The norm's distance across gaps of shape (..., features)."""
        origin = np.zeros((1, self.features))
        return self.distances(origin, gaps.reshape(-1, self.features)).reshape(gaps.shape[:-1])

    def shares(self, gaps: Floats) -> Floats:
        """Each feature's part of `lengths`: the derivative in the logarithm of scale ** alpha."""
        sides = np.abs(gaps) * self.scale
        if self.p == self.alpha == 1:
            return sides
        largest = sides.max(axis=-1, keepdims=True)
        weights = (sides / np.where(largest > 0, largest, 1)) ** self.p
        total = np.maximum(weights.sum(axis=-1, keepdims=True), 1)
        return np.asarray(self.lengths(gaps)[..., None] * weights / total)

    def cone_gradients(self, gaps: Floats) -> Floats:
        """Those of `lengths`. At a kink, a value between the slopes on its two sides."""
        return np.asarray(self.alpha * self.shares(gaps) / np.where(gaps == 0, 1, gaps))

    def leeway(self, X: Floats, errors: Floats) -> Floats:
        """How far tiny errors in X can move each row, in the form that `separation` takes."""
        if self.function is None:
            return errors
        steps = np.where(PROBE * X == 0, PROBE, -PROBE * X)
        moved = [self._call(x[None], x + np.diag(step)) for x, step in zip(X, steps, strict=True)]
        return np.asarray((np.vstack(moved) * errors / abs(steps)).sum(axis=1))

    def separation(self, A: Floats, B: Floats, leeway: Floats) -> tuple[Floats, Floats, Floats]:
        """For each pair, given the sum of its leeways: the most that its distance can be, the rise
        of the plane, and the most that this can be off. Each broadcasts to (A, B, outputs)."""
        if self.function is None:
            return self.across(A[:, None] - B, leeway)
        return (self._call(A, B) + leeway)[..., None] ** self.alpha, self.planes, self.planes

    def across(self, gaps: Floats, leeway: Floats) -> tuple[Floats, Floats, Floats]:
        """`separation` under a norm, from the differences."""
        return self.lengths(abs(gaps) + leeway)[..., None], self.planes, self.planes

    def of_output(self, output: int) -> Self:
        return self

    def empty_index(self, outputs: int) -> TreeIndex | ScanIndex:
        if self.function is None:
            return TreeIndex(self.scale, outputs, self.p, self.alpha, self.period)
        return ScanIndex(self.distances, self.features, outputs)

    def learners(self, lipschitz: ArrayLike, allowance: ArrayLike | None = None) -> Learners:
        """Online interpolators in this norm, one for each row of `lipschitz`."""
        if self.function is not None:
            raise ValueError("Learners need a norm, and not a function.")
        return Learners(lipschitz, self.scale, self.p, self.alpha, self.period, allowance)

    def _call(self, A: Floats, B: Floats) -> Floats:
        assert self.function is not None
        answer = self.function(A, B)
        refuse_masked(answer, name="metric(A, B)")
        distances = np.asarray(answer, dtype=float)
        if distances.shape != (len(A), len(B)):
            raise ValueError(
                f"metric(A, B) must have shape (len(A), len(B)) = {len(A), len(B)}, "
                f"but has shape {distances.shape}."
            )
        if not 0 <= distances.min() <= distances.max() < np.inf:
            raise ValueError("metric returned a distance that is negative, NaN or infinite.")
        return distances


def _number(value: object) -> float:
    return float(value) if isinstance(value, (float, int, Real)) else np.nan
