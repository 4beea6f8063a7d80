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
from liplearn.estimators.folds import FOLDS, cross_folds, number_settings
from liplearn.estimators.trend import fit_linear

PROBES, MOST_SAMPLES = 200, 5_000
MOST_LEVELS, SAMPLES_PER_LEVEL, LEAST_SPECIMENS = 100, 4, 9
# A query is remote beyond this multiple of this quantile. A higher quantile would count the pairs
# of twins that were held out together.
REMOTE, USUAL = 2, 0.75


class Remoteness:
    """The errors at some samples when their relatives are held out too, worked out as needed."""

    def __init__(self, envelopes: Envelopes, structure: str, slopes: Floats, usual: float) -> None:
        """The envelopes are those of what a trend with these slopes leaves."""
        assert isinstance(envelopes.metric, Metric)
        X, y = envelopes.samples()
        self._usual, self._levels = usual, dict(few_levels(X))
        self._envelopes, self._structure = envelopes, structure
        self._flat = _flat(envelopes, X)
        rows = _some(len(X), MOST_SAMPLES)
        self._X, self._y = X[rows], y[rows, 0] + X[rows] @ slopes
        self._apart = envelopes.metric.distances(self._X[:PROBES], self._X)
        # The furthest quarter always stays, since a trend through a few samples says nothing.
        self._extent = np.quantile(self._apart, 0.75, axis=1, keepdims=True, method="higher")
        longest = self._extent.max() or 1.0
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
        """Two levels say nothing of the curve between them. Nor do a few specimens, which differ
        in several features at once, say much of another: each feature costs the trend one."""
        count, column = len(self._levels[feature]), self._X[:, feature]
        confounded = sum(
            number_settings([column, self._X[:, other]]).max() < count
            for other, levels in self._levels.items()
            if other != feature and len(levels) == count
        )
        if count == 2 or (confounded and count - confounded < LEAST_SPECIMENS):
            return np.zeros(0)
        return self._errors_without(self._X[:PROBES, feature, None] == self._X[:, feature])

    def _errors_without(self, is_relative: Booleans) -> Floats:
        """`is_relative` has a row for each probe. Those with few relatives share a fold."""
        folds: list[tuple[Booleans, list[int]]] = []
        for probe in np.argsort(is_relative.argmax(axis=1), kind="stable").tolist():
            own = is_relative[probe]
            if folds and (both := folds[-1][0] | own).sum() <= max(len(own) / FOLDS, own.sum()):
                folds[-1] = both, [*folds[-1][1], probe]
            else:
                folds.append((own, [probe]))
        errors = [
            self._predict(~out, probes) - self._y[probes] for out, probes in folds if not out.all()
        ]
        return np.sort(np.abs(np.hstack([[], *errors])))

    def _predict(self, is_fitted: Booleans, probes: list[int]) -> Floats:
        X, y, queries = self._X[is_fitted], self._y[is_fitted], self._X[probes]
        predicted = np.zeros(len(probes))
        if self._structure != "interpolation":  # or the trend would remember the relatives
            coefficients, intercept = fit_linear(X, y)
            y, predicted = y - X @ coefficients - intercept, queries @ coefficients + intercept
        if self._structure != "linear":
            predicted += self._envelopes.with_samples(X, y[:, None]).predict(queries)[:, 0]
        return predicted


def usual_distance(envelopes: Envelopes) -> float:
    """How far from the others a held-out sample lies, at most, in most cases."""
    X = envelopes.samples()[0]
    if len(X) < 2:
        return np.inf
    folds = cross_folds(_some(len(X), len(X)) % FOLDS, PROBES, len(X))
    distances = [_flat(envelopes, X[fitted]).at(X[held_out])[0] for fitted, held_out in folds]
    return float(np.quantile(np.vstack(distances), USUAL))


def few_levels(X: Floats) -> Iterator[tuple[int, Floats]]:
    """The features that take only a few values, as in a design, with those values."""
    most = min(MOST_LEVELS, len(X) // SAMPLES_PER_LEVEL)
    for feature, column in enumerate(X.T):
        if 1 < len(levels := np.unique(column)) <= most:
            yield feature, levels


def _flat(envelopes: Envelopes, X: Floats) -> Envelopes:
    """Over samples of height 0, the ceiling is the distance to the nearest."""
    return Envelopes(envelopes.metric, np.ones(1)).with_samples(X, np.zeros((len(X), 1)))


def _some(rows: int, count: int) -> Integers:
    """In no order, since even steps through a design can meet only one of its levels."""
    return np.random.default_rng(0).choice(rows, min(rows, count), replace=False)
