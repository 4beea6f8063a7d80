"""Two samples that no target with the given constants can have produced, even after rounding.

Each stored value stands for any within its own rounding error. So a pair is judged by its own
sizes and precisions, at the least rise and the greatest distance that they allow.
"""

from typing import NamedTuple

import numpy as np

from liplearn.arrays import Integers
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
        new = _RoundedRows(envelopes, rounding, first_row)
        if not len(new.suspects(np.arange(len(new.X)), envelopes)):
            return None
    rows = _RoundedRows(envelopes, rounding, 0)
    steepest = pairs[np.argmax(slopes - lipschitz)]
    conflict = rows.scan(steepest[:1], steepest[1:]) or rows.search(first_row)
    return conflict and rows.widen(conflict)


class _RoundedRows:
    def __init__(self, envelopes: Envelopes, rounding: Rounding, first_row: int) -> None:
        self.envelopes, self.metric, self.width = envelopes, envelopes.metric, envelopes.noise.width
        self.X, self.y = X, y = envelopes.samples(first_row)
        errors = rounding.errors(np.hstack([abs(X), abs(y) + self.width / 2]), first_row)
        self.X_errors, self.y_errors = np.hsplit(errors, [X.shape[1]])
        self.X_errors += envelopes.input_noise

    def scan(self, these: Integers, those: Integers) -> Conflict | None:
        """The steepest conflict of the first few of `these` that have one with `those`."""
        X, y, lipschitz = self.X, self.y, self.envelopes.lipschitz
        their_leeway = self.metric.leeway(X[those], self.X_errors[those])
        chunk = max(1, PAIRS_PER_CHUNK // len(those))
        for some in np.split(these, range(chunk, len(these), chunk)):
            leeway = self.metric.leeway(X[some], self.X_errors[some])[:, None] + their_leeway
            distance, plane, doubt = self.metric.separation(X[some], X[those], leeway)
            errors = self.y_errors[some, None] + self.y_errors[those] + doubt
            rise = abs(y[some, None] - y[those] - plane) - errors - self.width
            with np.errstate(all="ignore"):
                excess = np.where(rise > 0, rise / distance, 0) - lipschitz * (1 + DISTANCE_ERROR)
            if excess.max() > 0:
                this, that, output = np.unravel_index(excess.argmax(), excess.shape)
                return Conflict(np.array([some[this], those[that]]), int(output))
        return None

    def search(self, first_row: int) -> Conflict | None:
        """A scan of all pairs is slow. So first narrow both sides down to their suspects."""
        these, those, pairs = np.arange(first_row, len(self.X)), np.arange(len(self.X)), np.inf
        while len(these) * len(those) < 0.8 * pairs:
            pairs = len(these) * len(those)
            these = self.suspects(these, self._envelopes_of(those))
            those = self.suspects(those, self._envelopes_of(these)) if len(these) else these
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
        radius = self.X_errors[rows] + envelopes.input_noise
        ceiling, floor = envelopes.at(self.X[rows], None if self.metric.function else radius)
        y, allowance = self.y[rows], self.y_errors[rows] + self.width
        return rows.compress((np.maximum(y - ceiling, floor - y) > allowance).any(axis=1))

    def _envelopes_of(self, rows: Integers) -> Envelopes:
        return self.envelopes.with_samples(self.X[rows], self.y[rows])
