"""The errors at queries that lie further from the samples than the samples do from each other.

Replicates that differ in a last digit, sweeps on one specimen and the levels of a grid all leave
a close relative of each held-out row among the fitted ones. A query that has none errs more.
"""

from collections.abc import Iterator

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


def usual_distance(envelopes: Envelopes) -> float:
    """How far from the others a held-out sample lies, at most, in most cases."""
    X, _ = envelopes.samples()
    if len(X) < 2:
        return np.inf
    folds = cross_folds(_some(len(X), len(X)) % FOLDS, PROBES, len(X))
    distances = [_distances(envelopes.metric, X[fitted], X[held_out]) for fitted, held_out in folds]
    return float(np.quantile(np.hstack(distances), USUAL))


def remote_errors(
    envelopes: Envelopes, queries: Floats, usual: float
) -> Iterator[tuple[Integers, Floats]]:
    """Groups of remote queries, each with the sorted errors to expect there. They may overlap.

    Those are the errors at some samples, when their relatives are held out too: all that are
    nearer than the queries' distance, or all on their level of a feature that the queries are off.
    """
    if np.isinf(usual):
        return
    X, y = envelopes.samples()
    distances = _distances(envelopes.metric, X, queries)
    remote, off_levels = np.flatnonzero(distances > REMOTE * usual), dict(_off_levels(X, queries))
    if not len(remote) and not off_levels:
        return
    rows = _some(len(X), MOST_SAMPLES)
    X, y = X[rows], y[rows]
    apart = envelopes.metric.distances(X[:PROBES], X)
    extent = apart.max(axis=1, keepdims=True)
    unreachable = extent + np.ptp(y) / envelopes.lipschitz[0]

    def errors_without(is_relative: Booleans) -> Floats:
        return _errors(np.where(is_relative, unreachable, apart), y, envelopes.lipschitz)

    # Rounded up to powers of √2, so that the groups are few. Beyond the extent of the samples,
    # the errors at that extent are all that is known.
    steps = 2 ** (np.ceil(2 * np.log2(distances[remote])) / 2)
    steps = np.clip(steps, apart[apart > 0].min(initial=extent.max()), extent.max())
    for step in np.unique(steps):
        yield remote[steps == step], errors_without(apart < np.minimum(step, extent))
    for feature, off in off_levels.items():
        yield off, errors_without(X[:PROBES, feature, None] == X[:, feature])


def few_levels(X: Floats) -> Iterator[tuple[int, Floats]]:
    """The features that take only a few values, as in a design, with those values."""
    most = min(MOST_LEVELS, len(X) // SAMPLES_PER_LEVEL)
    for feature, column in enumerate(X.T):
        if 1 < len(levels := np.unique(column)) <= most:
            yield feature, levels


def _off_levels(X: Floats, queries: Floats) -> Iterator[tuple[int, Integers]]:
    for feature, levels in few_levels(X):
        column = queries[:, feature]
        nearest = levels[np.searchsorted(levels[:-1] + np.diff(levels) / 2, column)]
        # Single precision does not make a level new.
        if len(off := np.flatnonzero(np.abs(column - nearest) > 1e-6 * np.ptp(levels))):
            yield feature, off


def _errors(distances: Floats, y: Floats, lipschitz: Floats) -> Floats:
    """At the first samples, given their distances to all. Row numbers stand in for the points."""
    metric = Metric(1, function=lambda probes, _: distances[probes[:, 0].astype(int)])
    numbers = np.arange(len(y), dtype=float)[:, None]
    predicted = Envelopes(metric, lipschitz).with_samples(numbers, y).predict(numbers[:PROBES])
    return np.sort(np.abs(predicted - y[:PROBES])[:, 0])


def _distances(metric: Metric, X: Floats, queries: Floats) -> Floats:
    """To the nearest sample, which is the ceiling over samples of height 0."""
    flat = Envelopes(metric, np.ones(1)).with_samples(X, np.zeros((len(X), 1)))
    return np.asarray(flat.at(np.ascontiguousarray(queries))[0, :, 0])


def _some(rows: int, count: int) -> Integers:
    """In no order, since even steps through a design can meet only one of its levels."""
    return np.random.default_rng(0).choice(rows, min(rows, count), replace=False)
