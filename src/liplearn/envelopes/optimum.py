"""The certified maximum over a box of a mix of one output's ceiling and floor."""

from typing import NamedTuple

import numpy as np

from liplearn.arrays import Floats
from liplearn.envelopes.envelopes import Envelopes
from liplearn.envelopes.guarantee import POWER_ERROR, Guarantee
from liplearn.envelopes.slope_ranges import SlopeRanges

CELLS_AT_ONCE = 256  # fewer would cost as much, in NumPy's overheads
# By default a search stops after a few seconds, and a few hundred megabytes.
MOST_COORDINATES, MOST_DIFFERENCES = 4 * 10**6, 2 * 10**10


class Optimum(NamedTuple):
    """The true optimum lies between `value`, which is attained at `x`, and `bound`."""

    x: Floats
    value: float
    bound: float


class Objective:
    """weights[0] · ceiling + weights[1] · floor. The weights do not differ in sign.

    With a guarantee, the envelopes are those of its bounds.
    """

    def __init__(
        self, envelopes: Envelopes, output: int, weights: Floats, guarantee: Guarantee | None
    ) -> None:
        if envelopes.metric.function is not None:
            raise ValueError("An optimum can be certified only under a norm, and not a metric.")
        self.envelopes = envelopes.with_constants((guarantee or envelopes).lipschitz)
        self.output, self.weights, self.guarantee = output, weights, guarantee
        self.sign, self.lipschitz = weights.sum(), self.envelopes.lipschitz[output]
        self.metric = envelopes.metric.of_output(output)

    def values(self, points: Floats, radius: Floats | None = None) -> Floats:
        """Or with a radius, as `Envelopes.at` takes it."""
        if self.guarantee and (noise := self.guarantee.widened(points, None)) is not None:
            radius = noise if radius is None else noise + radius
        ceiling, floor = self.envelopes.at(points, radius)[..., self.output]
        return np.asarray(self.weights[0] * ceiling + self.weights[1] * floor)

    def limits(self, centres: Floats, radii: Floats, values: Floats) -> Floats:
        """The most that it can be on each cell, given its values at their centres."""
        if self.metric.alpha == 1:  # as in `Envelopes.enclose`
            return np.asarray(values + self.lipschitz * self.metric.lengths(radii))
        limits = np.zeros(len(centres))
        for side, weight in enumerate(self.weights):
            if weight:
                alone = Objective(self.envelopes, self.output, np.eye(2)[side], self.guarantee)
                limits += weight * alone.values(centres, radii * self.sign * (-1) ** side)
        return limits

    def worth_searching(self, low: Floats, high: Floats) -> tuple[Floats, Floats]:
        """The face of the box that holds a maximum, if it is monotone in some features."""
        if not isinstance(metric := self.metric, SlopeRanges):
            return low, high
        (planes,), (halves,) = metric.planes * self.sign, metric.halves
        is_monotone = abs(planes) * (1 + 2 * metric.rounding) >= halves
        end = np.where(planes > 0, high, low)
        return np.where(is_monotone, end, low), np.where(is_monotone, end, high)

    def peak(self, low: Floats, high: Floats) -> tuple[Floats, float]:
        """A promising point, and a limit on the whole box, from the tips of the cones.

        They settle a floor's maximum in any dimension, and the plateau around the highest sample.
        """
        is_prediction, is_a_ceiling = self.weights.all(), self.weights[0] > self.weights[1]
        if is_a_ceiling or (is_prediction and isinstance(self.metric, SlopeRanges)):
            return (low + high) / 2, np.inf
        X, y = self.envelopes.samples()
        tops = self.sign * y[:, self.output]
        if not is_prediction:
            gaps, noise = X.clip(low, high) - X, self.envelopes.input_noise
            distance, plane, doubt = self.metric.across(gaps, np.asarray(noise))
            tops += (self.sign * plane - doubt - self.lipschitz * distance)[:, 0]
        rank = 0 if is_prediction else self.envelopes.outliers
        row = np.argpartition(-tops, rank)[rank] if rank else tops.argmax()
        return X[row].clip(low, high), tops[row]

    def rounding(self, low: Floats, high: Floats) -> float:
        """The most by which a value or a limit in the box can be off."""
        centre, share = (low + high) / 2, 2 * POWER_ERROR
        size = abs(self.envelopes.at(centre[None])[:, 0, self.output]).max()
        size += 2 * self.lipschitz * self.metric.lengths(high - low + self.envelopes.input_noise)
        if isinstance(self.metric, SlopeRanges):
            size, share = size + self.metric.lengths(centre), share + 2 * self.metric.rounding
        return float(size * (share + (self.guarantee.slack if self.guarantee else 0)))

    def affordable_cells(self) -> int:
        features, samples = self.metric.features, len(self.envelopes)
        opened = min(samples, 32 * 2**features * (1 + self.envelopes.outliers))
        cost = opened * features * len(self.envelopes.lipschitz) + 1000 * self.envelopes.outliers
        return min(MOST_COORDINATES // (features + 1), MOST_DIFFERENCES // cost)


def maximise(
    objective: Objective, low: Floats, high: Floats, tolerance: float, max_cells: int | None
) -> tuple[Floats, float]:
    """The best point found, and the most by which any in the box can be better.

    Unlike `bracket_suprema`, it takes the most promising cells first and halves one side at a
    time. So it makes headway in many dimensions, and is as tight as `max_cells` allows.
    """
    if tolerance < 2 * (rounding := objective.rounding(low, high)):
        raise ValueError(
            f"tolerance must be at least {2.1 * rounding:.2g} on this box, because of rounding, "
            f"but is {tolerance:g}."
        )
    low, high = objective.worth_searching(low, high)
    best, cap = objective.peak(low, high)
    attained, settled = objective.values(best[None])[0], -np.inf
    cells, limits = np.array([[low, high]]), np.array([cap])
    budget, spent = max_cells or objective.affordable_cells(), 0
    while True:
        is_open = np.minimum(limits, cap) > attained + tolerance - rounding
        settled = max(settled, limits.max(where=~is_open, initial=-np.inf))
        cells, limits = cells[is_open], limits[is_open]
        if not len(cells) or spent >= budget:
            bound = min(cap, limits.max(initial=settled))
            return best, float(max(bound - attained, 0) + rounding)

        waiting = max(len(cells) - max(CELLS_AT_ONCE // 4, spent // 16), 0)
        order = np.argpartition(limits, waiting)
        children = _halved(cells[order[waiting:]], objective.metric.scale.ravel())
        while 2 * len(children) <= min(CELLS_AT_ONCE, budget):
            children = _halved(children, objective.metric.scale.ravel())
        lows, highs = children[:, 0], children[:, 1]
        centres = (lows + highs) / 2
        values = objective.values(centres)
        if values[top := values.argmax()] > attained:
            best, attained = centres[top], values[top]
        reached = objective.limits(centres, np.maximum(highs - centres, centres - lows), values)
        cells = np.concatenate([cells[order[:waiting]], children])
        limits, spent = np.concatenate([limits[order[:waiting]], reached]), spent + len(children)


def _halved(cells: Floats, scale: Floats) -> Floats:
    """Each is cut across its longest side. `cells` has shape (cells, 2, features)."""
    count, each = len(cells), np.arange(len(cells))
    axis = ((cells[:, 1] - cells[:, 0]) * scale).argmax(axis=1)
    halves = np.concatenate([cells, cells])
    middles = (cells[each, 0, axis] + cells[each, 1, axis]) / 2
    halves[each, 1, axis] = halves[count + each, 0, axis] = middles
    return halves
