"""Two samples that no target with the given constants can have produced, even after rounding.

Each stored value stands for any within its own rounding error. So a pair is judged by its own
sizes and precisions, at the least rise and the greatest distance that they allow.
"""

from typing import NamedTuple

import numpy as np

from liplearn.arrays import Floats, Integers
from liplearn.envelopes.envelopes import Envelopes
from liplearn.envelopes.rounding import Rounding
from liplearn.kernels.scan import PAIRS_PER_CHUNK

DISTANCE_ERROR = 1e-12


class Conflict(NamedTuple):
    rows: Integers
    output: int


def find_conflict(envelopes: Envelopes, rounding: Rounding, first_row: int) -> Conflict | None:
    """A conflict with a row from `first_row` on, if there is one."""
    lipschitz = envelopes.lipschitz
    slopes, pairs = envelopes.steepest(envelopes.noise.width, lipschitz, first_row, True)
    if slopes.tolist() == lipschitz.tolist():  # several times faster than NumPy's comparison
        return None
    if first_row:  # in a loop, spare the pass over all rows
        new = RoundedRows(envelopes, rounding, first_row)
        if not len(new.suspects(np.arange(len(new.X)), envelopes)):
            return None
    rows = RoundedRows(envelopes, rounding, 0)
    steepest = pairs[np.argmax(slopes - lipschitz)]
    conflict = rows.scan(steepest[:1], steepest[1:]) or rows.search(first_row)
    return conflict and rows.widen(conflict)


class RoundedRows:
    """The samples from `first_row` on, each with its errors. `envelopes` has no outliers."""

    def __init__(self, envelopes: Envelopes, rounding: Rounding, first_row: int) -> None:
        self.envelopes, self.metric, self.width = envelopes, envelopes.metric, envelopes.noise.width
        self.X, self.y = X, y = envelopes.samples(first_row)
        errors = rounding.errors(np.hstack([abs(X), abs(y) + self.width / 2]), first_row)
        self.X_errors, self.y_errors = np.hsplit(errors, [X.shape[1]])
        self.X_errors += envelopes.input_noise

    def scan(self, these: Integers, those: Integers) -> Conflict | None:
        """The steepest conflict of the first few of `these` that have one with `those`."""
        their_leeway = self._leeway(those)
        chunk = max(1, PAIRS_PER_CHUNK // len(those))
        for some in np.split(these, range(chunk, len(these), chunk)):
            excess = self._excess(some, those, their_leeway)
            if excess.max() > 0:
                this, that, output = np.unravel_index(excess.argmax(), excess.shape)
                return Conflict(np.array([some[this], those[that]]), int(output))
        return None

    def pairs(self, these: Integers, those: Integers, enough: int) -> Integers:
        """Their conflicts, in two columns. One of `these` is done once it has `enough`."""
        found, counts = [np.zeros((0, 2), np.int64)], np.zeros(len(these), np.int64)
        while len(these) and len(those):
            some, those = np.split(those, [max(1, PAIRS_PER_CHUNK // len(these))])
            this, that = np.nonzero(self._excess(these, some, self._leeway(some)).max(axis=2) > 0)
            found.append(np.column_stack([these[this], some[that]]))
            counts += np.bincount(this, minlength=len(these))
            these, counts = these[counts < enough], counts[counts < enough]
        return np.vstack(found)

    def search(self, first_row: int) -> Conflict | None:
        """A scan of all pairs is slow. So first narrow both sides down to their suspects."""
        these, those, pairs = np.arange(first_row, len(self.X)), np.arange(len(self.X)), np.inf
        while len(these) * len(those) < 0.8 * pairs:
            pairs = len(these) * len(those)
            these = self.suspects(these, self.envelopes_of(those))
            those = self.suspects(those, self.envelopes_of(these)) if len(these) else these
            if not len(those):
                return None
        return self.scan(these, those)

    def widen(self, conflict: Conflict) -> Conflict:
        """Repeats of an input are all infinitely steep. The widest pair demands the most."""
        X, y = self.X, self.y[:, conflict.output]
        if (X[conflict.rows[0]] != X[conflict.rows[1]]).any():
            return conflict
        order = np.lexsort([y, *X.T])
        starts = np.flatnonzero(np.r_[True, np.diff(X[order], axis=0).any(axis=1)])
        pairs = order[np.column_stack([starts, np.r_[starts[1:], len(X)] - 1])]
        widest = pairs[np.ptp(y[pairs], axis=1).argmax()]
        return self.scan(widest[:1], widest[1:]) or conflict

    def suspects(self, rows: Integers, envelopes: Envelopes) -> Integers:
        """The rows that lie further outside some envelopes than their own rounding explains."""
        return rows.compress(self.beyond(rows, envelopes) > 0)

    def beyond(self, rows: Integers, envelopes: Envelopes) -> Floats:
        """How much further, in the output where that is most."""
        radius = self.X_errors[rows] + envelopes.input_noise
        ceiling, floor = envelopes.at(self.X[rows], None if self.metric.function else radius)
        y, allowance = self.y[rows], self.y_errors[rows] + self.width
        return np.asarray((np.maximum(y - ceiling, floor - y) - allowance).max(axis=1))

    def envelopes_of(self, rows: Integers) -> Envelopes:
        return self.envelopes.with_samples(self.X[rows], self.y[rows])

    def _leeway(self, rows: Integers) -> Floats:
        return self.metric.leeway(self.X[rows], self.X_errors[rows])

    def _excess(self, these: Integers, those: Integers, their_leeway: Floats) -> Floats:
        """How much too steep each pair is in each output."""
        X, y, limit = self.X, self.y, self.envelopes.lipschitz * (1 + DISTANCE_ERROR)
        leeway = self._leeway(these)[:, None] + their_leeway
        distance, plane, doubt = self.metric.separation(X[these], X[those], leeway)
        errors = self.y_errors[these, None] + self.y_errors[those] + doubt
        rise = abs(y[these, None] - y[those] - plane) - errors - self.width
        with np.errstate(all="ignore"):
            return np.where(rise > 0, rise / distance, 0) - limit
