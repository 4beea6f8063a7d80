"""Whether the data refute the constants that the bounds rest on, and what they demand."""

import numpy as np

from liplearn.envelopes.conflicts import Conflict, Rounding, find_conflict
from liplearn.envelopes.envelopes import Envelopes


class RefutedConstants(ValueError):
    """The constants cannot be true. `rows` are the two samples that show it, counted from 0."""

    def __init__(self, rows: tuple[int, int], demand: str) -> None:
        super().__init__(rows, demand)
        self.rows, self.demand = rows, demand

    def __str__(self) -> str:
        first, second = self.rows
        return f"The data refute the constants. Rows {first} and {second} (from 0) {self.demand}"


class Refutation:
    """Checks each sample once, when bounds are first asked for after its arrival."""

    def __init__(self, envelopes: Envelopes, rounding: Rounding) -> None:
        self._envelopes, self._rounding, self._rows_seen = envelopes, rounding, 0
        self._refuted: RefutedConstants | None = None

    def check(self) -> None:
        if self._refuted is None and (rows := len(self._envelopes)) > self._rows_seen:
            if conflict := find_conflict(self._envelopes, self._rounding, self._rows_seen):
                self._refuted = _explain(self._envelopes, conflict)
            self._rows_seen = rows
        if self._refuted is not None:
            raise RefutedConstants(*self._refuted.args)


def _explain(envelopes: Envelopes, conflict: Conflict) -> RefutedConstants:
    (X, y), (pair, output) = envelopes.samples(), conflict
    distance = envelopes.metric.distances(X[pair[:1]], X[pair[1:]]).item()
    rise, width = np.ptp(y[pair, output]), envelopes.noise.width[output]
    if distance == 0:
        demand = (
            f"have the same input, and outputs {rise:.6g} apart. They demand a noise_bound of "
            f"at least {rise / 2:.6g}, whatever lipschitz is."
        )
    else:
        demand = (
            f"demand a lipschitz of at least {(rise - width) / distance:.6g} "
            f"with this noise_bound, but it is {envelopes.lipschitz[output]:.6g}. That is a lower "
            "limit, not a value to use: the true constant may be much larger, or the "
            "noise_bound too small."
        )
    which = f"of output {output} " if y.shape[1] > 1 else ""
    return RefutedConstants((int(pair.min()), int(pair.max())), which + demand)
