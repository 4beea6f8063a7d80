"""Samples, a metric and constants: all that Lipschitz interpolation is made of."""

from copy import copy
from typing import Self

import numpy as np

from liplearn.arrays import Floats, Integers
from liplearn.envelopes.metric import Metric
from liplearn.envelopes.noise_range import EXACT, NoiseRange
from liplearn.envelopes.slope_ranges import SlopeRanges


class Envelopes:
    """The ceiling min(yᵢ + L·d(x, sᵢ)) and the floor max(yᵢ − L·d(x, sᵢ)) of Definition 1.

    All arrays are C-contiguous float64. X has shape (samples, features), y (samples, outputs), and
    `lipschitz` (outputs,). Rows are counted in the order of their arrival.

    A `radius` of shape (features,) or (queries, features) makes each query a box. Nowhere in it is
    the ceiling higher than the result, or the floor lower. With −radius it is the reverse.

    With `outliers`, that many cones are passed over: each envelope is the next one.
    `input_noise` bounds the error of each feature of a sample. `Guarantee` and the search for
    conflicts allow for it.

    >>> envelopes = Envelopes(Metric(1), np.array([2.0]), NoiseRange(-0.25, 0.25))
    >>> envelopes.extend(np.array([[0.0], [1.0]]), np.array([[0.0], [1.0]]))
    >>> envelopes.bounds(np.array([[0.5]]), radius=np.array([0.25]))
    (array([[-0.75]]), array([[1.75]]))
    """

    def __init__(
        self,
        metric: Metric | SlopeRanges,
        lipschitz: Floats,
        noise: NoiseRange = EXACT,
        input_noise: Floats | float = 0.0,
        outliers: int = 0,
    ) -> None:
        self.metric, self.lipschitz, self.noise = metric, lipschitz, noise
        self.input_noise, self.outliers = input_noise, outliers
        self._index = metric.empty_index(len(lipschitz))

    def __len__(self) -> int:
        return len(self._index)

    def extend(self, X: Floats, y: Floats) -> None:
        """Add samples, or raise `ValueError` and add none."""
        self._index.extend(X, y)

    def samples(self, first_row: int = 0) -> tuple[Floats, Floats]:
        return self._index.samples(first_row)

    def with_constants(self, lipschitz: Floats) -> Self:
        """A view: the two share their samples, and any that are added."""
        view = copy(self)
        view.lipschitz = lipschitz
        return view

    def with_outliers(self, outliers: int) -> Self:
        """A view, too."""
        view = copy(self)
        view.outliers = outliers
        return view

    def with_samples(self, X: Floats, y: Floats) -> Self:
        other = type(self)(self.metric, self.lipschitz, self.noise, self.input_noise, self.outliers)
        other.extend(X, y)
        return other

    def at(
        self,
        queries: Floats,
        radius: Floats | None = None,
        threads: int = 1,
        lipschitz: Floats | None = None,
    ) -> Floats:
        """The ceiling and the floor, with shape (2, queries, outputs). `lipschitz` overrides."""
        lipschitz = self.lipschitz if lipschitz is None else lipschitz
        return self._index.envelopes(queries, lipschitz, radius, threads, None, self.outliers)

    def touching(self, queries: Floats, radius: Floats | None = None) -> tuple[Floats, Integers]:
        """`at`, and for each of its entries a row that attains it."""
        rows = np.empty((2, len(queries), len(self.lipschitz)), np.int64)
        return self._index.envelopes(queries, self.lipschitz, radius, 1, rows, self.outliers), rows

    def predict(self, queries: Floats, threads: int = 1) -> Floats:
        return self.noise.prediction(self.at(queries, None, threads))

    def gradients(self, queries: Floats) -> Floats:
        """Those of the prediction, with shape (queries, outputs, features)."""
        if self.metric.function is not None:
            raise ValueError("A gradient needs a norm, and not a metric.")
        gaps = queries[:, None] - self._index.inputs(self.touching(queries)[1])
        above, below = self.metric.cone_gradients(gaps)
        return np.asarray(self.metric.planes + self.lipschitz[:, None] / 2 * (above - below))

    def bounds(
        self, queries: Floats, radius: Floats | None = None, threads: int = 1
    ) -> tuple[Floats, Floats]:
        """Lower and upper bounds on the target, each of shape (queries, outputs)."""
        return self.noise.bounds(self.at(queries, radius, threads))

    def enclose(self, centres: Floats, radius: Floats) -> tuple[Floats, Floats, Floats]:
        """The envelopes at the centres, and limits on how far apart and how close they are in
        the boxes of one radius around them."""
        values = self.at(centres)
        if not radius.any():
            return values, values, values
        if self.metric.alpha < 1 or self.metric.function is not None:
            return values, self.at(centres, radius), self.at(centres, -radius)
        # Nearly as tight, with one search for three. A Hölder constant would be far looser.
        reach = self.metric.lengths(radius) * np.array([[self.lipschitz], [-self.lipschitz]])
        return values, values + reach, values - reach

    def needed_rows(self) -> Integers:
        """All but the rows that lie above the ceiling and below the floor.

        Over `outliers` cones pass under the tip of such a row's upper cone, and so under all of it.
        """
        X, y = self.samples()
        ceiling, floor = self.at(X)
        slack = np.zeros(())
        if isinstance(metric := self.metric, SlopeRanges):  # its plane was taken off and put back
            slack = metric.rounding * (abs(y) + abs(X) @ metric.scale.T)
        return np.flatnonzero(((y <= ceiling + slack) | (y >= floor - slack)).any(axis=1))

    def pruned(self) -> Self:
        """The same envelopes, at points and on boxes, from only the samples that they need."""
        (X, y), rows = self.samples(), self.needed_rows()
        return self.with_samples(X[rows], y[rows])

    def steepest(
        self, allowance: Floats, least: Floats, first_row: int, count_repeats: bool
    ) -> tuple[Floats, Integers]:
        """Raise each of `least` to the largest (|y − y'| − allowance) / distance of a pair.

        Pairs with no row from `first_row` on may be skipped. Pairs at distance 0 are left
        out, or with `count_repeats` are as steep as a float can be and may end the search.
        Returns the slopes, and the two rows that set each one that rose.
        """
        if allowance.shape != least.shape:
            allowance = np.full(least.shape, allowance)
        return self._index.steepest(allowance, least, first_row, count_repeats)
