"""Whether the data refute the constants that the bounds rest on, and what they demand."""

from collections.abc import Sequence

import numpy as np

from liplearn.envelopes.conflicts import Conflict, find_conflict
from liplearn.envelopes.envelopes import Envelopes
from liplearn.envelopes.outliers import Excuses
from liplearn.envelopes.rounding import Rounding
from liplearn.envelopes.slope_ranges import SlopeRanges

SHOWN_ROWS = 10


class RefutedConstants(ValueError):
    """The constants cannot be true. `rows` are samples that show it, counted from 0.

    They are the two of one conflict, or with `outliers`, those that cause the most, worst first.
    """

    def __init__(self, rows: tuple[int, ...], demand: str) -> None:
        super().__init__(rows, demand)
        self.rows, self.demand = rows, demand

    def __str__(self) -> str:
        return self.naming(self.rows, "(from 0)")

    def naming(self, numbers: Sequence[int], counted: str) -> str:
        """The message, with other numbers for the rows."""
        *first, last = [str(number) for number in numbers[:SHOWN_ROWS]]
        if len(numbers) > SHOWN_ROWS:
            first, last = [*first, last], f"{len(numbers) - SHOWN_ROWS:,} more"
        rows = f"Rows {', '.join(first)} and {last} {counted}"
        return f"The data refute the constants. {rows} {self.demand}"


class Refutation:
    """Checks each sample once, when bounds are first asked for after its arrival."""

    def __init__(self, envelopes: Envelopes) -> None:
        self._envelopes, self._rows_seen = envelopes, 0
        self._refuted: RefutedConstants | None = None

    def check(self, rounding: Rounding) -> None:
        if self._refuted is None and (rows := len(self._envelopes)) > self._rows_seen:
            self._refuted = self._refute(rounding)
            self._rows_seen = rows
        if self._refuted is not None:
            raise RefutedConstants(*self._refuted.args)

    def _refute(self, rounding: Rounding) -> RefutedConstants | None:
        envelopes = self._envelopes
        if not envelopes.outliers:
            conflict = find_conflict(envelopes, rounding, self._rows_seen)
            return conflict and _explain(envelopes, conflict)
        # Taken out while in use, so that after Ctrl-C, or beside another thread, it starts afresh.
        excuses = vars(self).pop("_excuses", None) or Excuses(envelopes)
        culprits = excuses.culprits(rounding)
        self._excuses = excuses
        demand = (
            f"cause the most conflicts, and outliers={envelopes.outliers} cannot explain them all. "
            "If those rows are faulty, remove them or allow more outliers. Otherwise a constant is "
            "too small."
        )
        return RefutedConstants(tuple(culprits), demand) if culprits else None


def _explain(envelopes: Envelopes, conflict: Conflict) -> RefutedConstants:
    (X, y), (pair, output) = envelopes.samples(), conflict
    metric, first, second = envelopes.metric, X[pair[:1]], X[pair[1:]]
    leeway = np.full(X.shape[1], 2 * envelopes.input_noise) if metric.function is None else 0.0
    distance, plane, doubt = (
        np.broadcast_to(each, (1, 1, y.shape[1]))[0, 0, output]
        for each in metric.separation(first, second, np.asarray(leeway))
    )
    rise = abs(y[pair[0], output] - y[pair[1], output] - plane) - doubt
    width = envelopes.noise.width[output]
    if isinstance(metric, SlopeRanges):
        demand = (
            f"demand a noise_bound of at least {(rise - distance) / 2:.6g} with these slopes, but "
            f"it is {width / 2:.6g}. A range may be too narrow, or a noise bound too small."
        )
    elif distance == 0:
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
