"""Whether the data refute the constants that the bounds rest on."""

import numpy as np

from liplearn.arrays import Floats, Integers
from liplearn.estimators.slopes import SteepestPairs
from liplearn.kernels.index import Index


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

    def __init__(self, index: Index, lipschitz: Floats, noise: Floats) -> None:
        self._lipschitz, self._width = lipschitz, noise[1] - noise[0]
        self._steepest = SteepestPairs(index, self._width, lipschitz, count_repeats=True)
        self._refuted: RefutedConstants | None = None

    def check(self, precision: float) -> None:
        """Raise if a pair is too steep by more than rounding at this precision."""
        if self._refuted is None:
            self._steepest.update()
            if self._steepest.slopes is not self._lipschitz:  # replaced only by a rise
                self._refuted = self._look_past_rounding(precision)
        if self._refuted is not None:
            raise RefutedConstants(*self._refuted.args)

    def _look_past_rounding(self, precision: float) -> RefutedConstants | None:
        index = self._steepest.index
        X, y = index.samples()
        # Rounding an input moves the target too, by an amount that grows with the input's size.
        size = _distance(index, abs(X).max(axis=0), np.zeros(X.shape[1]))
        magnitude = abs(y).max(axis=0) + self._lipschitz * size + self._width
        steepest = SteepestPairs(
            index, self._width + 4 * precision * magnitude, self._lipschitz, count_repeats=True
        )
        if not steepest.update():
            self._steepest = steepest
            return None

        output = int(np.argmax(steepest.slopes - self._lipschitz))
        pair = steepest.pairs[output]
        distance = _distance(index, *X[pair])
        if distance == 0:
            pair = max(pair, _widest_repeat(X, y[:, output]), key=lambda p: np.ptp(y[p, output]))
        rise = np.ptp(y[pair, output])
        if distance == 0:
            demand = (
                f"have the same input, and outputs {rise:.6g} apart. They demand a noise_bound of "
                f"at least {rise / 2:.6g}, whatever lipschitz is."
            )
        else:
            demand = (
                f"demand a lipschitz of at least {(rise - self._width[output]) / distance:.6g} "
                f"with this noise_bound, but it is {self._lipschitz[output]:.6g}. That is a lower "
                "limit, not a value to use: the true constant may be much larger, or the "
                "noise_bound too small."
            )
        which = f"of output {output} " if y.shape[1] > 1 else ""
        return RefutedConstants((int(pair.min()), int(pair.max())), which + demand)


def _widest_repeat(X: Floats, y: Floats) -> Integers:
    """The two rows with one input whose outputs are furthest apart."""
    order = np.lexsort([y, *X.T])
    starts = np.flatnonzero(np.r_[True, np.diff(X[order], axis=0).any(axis=1)])
    pairs = order[np.column_stack([starts, np.r_[starts[1:], len(X)] - 1])]
    widest: Integers = pairs[np.ptp(y[pairs], axis=1).argmax()]
    return widest


def _distance(index: Index, point: Floats, other: Floats) -> float:
    """In the index's metric: it is the ceiling over one sample of height 0, with L = 1."""
    single = index.empty()
    outputs = single.samples()[1].shape[1]
    single.extend(point[None], np.zeros((1, outputs)))
    return float(single.envelopes(other[None], np.ones(outputs))[0, 0, 0])
