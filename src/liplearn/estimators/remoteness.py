"""The errors at queries that lie further from the samples than the samples do from each other.

Replicates that differ in a last digit, sweeps on one specimen and the levels of a grid all leave
a close relative of each held-out row among the fitted ones. A query that has none errs more.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from liplearn.arrays import Booleans, Floats, Integers
from liplearn.envelopes.envelopes import Envelopes
from liplearn.envelopes.metric import Metric
from liplearn.estimators.folds import FOLDS, cross_folds

PROBES, MOST_SAMPLES = 200, 10_000
MOST_LEVELS, SAMPLES_PER_LEVEL = 100, 4
# A query is remote beyond this multiple of this quantile. A higher quantile would count the pairs
# of twins that were held out together.
REMOTE, USUAL = 2, 0.75


class Remoteness:
    """The errors at some samples when their relatives are held out too, worked out as needed."""

    def __init__(self, envelopes: Envelopes, usual: float) -> None:
        X, y = envelopes.samples()
        self._usual, self._levels = usual, dict(few_levels(X))
        self._flat, self._lipschitz = _flat(envelopes.metric, X), envelopes.lipschitz
        rows = _some(len(X), MOST_SAMPLES)
        self._X, self._y = X[rows], y[rows]
        self._apart = envelopes.metric.distances(self._X[:PROBES], self._X)
        self._extent = self._apart.max(axis=1, keepdims=True)
        longest = self._extent.max()
        self._range = self._apart.min(where=self._apart > 0, initial=longest), longest
        self._beyond, self._off_level = cache(self._errors_beyond), cache(self._errors_off_level)

    def errors(self, queries: Floats) -> Iterator[tuple[Booleans, Floats]]:
        """Groups of remote queries, which may overlap, with the sorted errors to expect of each."""
        if np.isinf(self._usual):
            return
        distances = self._flat.at(np.ascontiguousarray(queries))[0, :, 0]
        if (is_remote := distances > REMOTE * self._usual).any():
            # Rounded up to powers of √2, so that the groups are few.
            steps = 2 ** (np.ceil(2 * np.log2(np.clip(distances, *self._range))) / 2)
            for step in np.unique(steps[is_remote]):
                yield is_remote & (steps == step), self._beyond(step)
        for feature, levels in self._levels.items():
            column = queries[:, feature]
            nearest = levels[np.searchsorted(levels[:-1] + np.diff(levels) / 2, column)]
            # Single precision does not make a level new.
            if (is_off := np.abs(column - nearest) > 1e-6 * np.ptp(levels)).any():
                yield is_off, self._off_level(feature)

    def _errors_beyond(self, distance: float) -> Floats:
        """Past the extent of the samples, the errors at that extent are all that is known."""
        return self._errors_without(self._apart < np.minimum(distance, self._extent))

    def _errors_off_level(self, feature: int) -> Floats:
        return self._errors_without(self._X[:PROBES, feature, None] == self._X[:, feature])

    def _errors_without(self, is_relative: Booleans) -> Floats:
        """Row numbers stand in for the points, in a metric that puts relatives out of reach."""
        unreachable = self._extent + np.ptp(self._y) / self._lipschitz
        distances = np.where(is_relative, unreachable, self._apart)
        metric = Metric(1, function=lambda probes, _: distances[probes[:, 0].astype(int)])
        numbers = np.arange(len(self._y), dtype=float)[:, None]
        model = Envelopes(metric, self._lipschitz).with_samples(numbers, self._y)
        return np.sort(np.abs(model.predict(numbers[:PROBES]) - self._y[:PROBES])[:, 0])


def usual_distance(metric: Metric, X: Floats) -> float:
    """How far from the others a held-out sample lies, at most, in most cases."""
    if len(X) < 2:
        return np.inf
    folds = cross_folds(_some(len(X), len(X)) % FOLDS, PROBES, len(X))
    distances = [_flat(metric, X[fitted]).at(X[held_out])[0] for fitted, held_out in folds]
    return float(np.quantile(np.vstack(distances), USUAL))


def few_levels(X: Floats) -> Iterator[tuple[int, Floats]]:
    """The features that take only a few values, as in a design, with those values."""
    most = min(MOST_LEVELS, len(X) // SAMPLES_PER_LEVEL)
    for feature, column in enumerate(X.T):
        if 1 < len(levels := np.unique(column)) <= most:
            yield feature, levels


def _flat(metric: Metric, X: Floats) -> Envelopes:
    """Over samples of height 0, the ceiling is the distance to the nearest."""
    return Envelopes(metric, np.ones(1)).with_samples(X, np.zeros((len(X), 1)))


def _some(rows: int, count: int) -> Integers:
    """In no order, since even steps through a design can meet only one of its levels."""
    return np.random.default_rng(0).choice(rows, min(rows, count), replace=False)
