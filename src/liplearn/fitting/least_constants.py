"""The pairs of a Lipschitz constant and a noise bound that a table rules out."""

from typing import NamedTuple

import numpy as np

from liplearn.arrays import Floats
from liplearn.envelopes.envelopes import Envelopes
from liplearn.envelopes.metric import Metric
from liplearn.estimators.folds import thin
from liplearn.files.tables.table import Table
from liplearn.fitting.bounds import input_noise
from liplearn.fitting.task import FitTask

MOST_ROWS = 20_000  # each constant costs a query at every row
CONSTANTS, WIDEST_RATIO = 50, 1e10


class LeastConstants(NamedTuple):
    """With each `lipschitz`, any noise bound below its `noise_bound` is refuted by `rows` rows."""

    lipschitz: Floats
    noise_bound: Floats
    rows: int


def least_constants(table: Table, task: FitTask) -> LeastConstants:
    """A row that lies further outside the envelopes than the noise allows must be an outlier.

    So the noise must cover the furthest row, or with k outliers, the (k + 1)-th furthest.
    """
    outliers, radius = task.outliers, 2 * input_noise(table, task)
    rows = thin(np.arange(len(table.y)), MOST_ROWS)
    X, y = np.ascontiguousarray(table.X[rows], float), table.y[rows, None]
    metric = Metric(X.shape[1])
    envelopes = Envelopes(metric, np.ones(1), outliers=outliers).with_samples(X, y)

    ends = [outliers, -1 - outliers]
    rise = np.ptp(np.sort(y, axis=0)[ends]) or 1.0
    run = metric.lengths(np.ptp(np.sort(X, axis=0)[ends], axis=0)) or 1.0

    def noise_bound(constant: float) -> float:
        ceiling, floor = envelopes.at(X, radius if radius.any() else None, 1, np.array([constant]))
        beyond = np.sort(np.maximum(y - ceiling, floor - y), axis=0)
        return float(max(beyond[-1 - outliers, 0] / 2, 0))

    # From where the slope hardly matters, to where no pair but a repeat needs any noise.
    least = float(0.03 * rise / run)
    (steepest,), _ = envelopes.steepest(np.zeros(1), np.array([10 * least]), 0, False)
    low, most = least, min(1.001 * float(steepest), WIDEST_RATIO * least)
    while most > 1.001 * low:  # input noise and outliers explain the steepest pairs
        middle = (low * most) ** 0.5
        low, most = (middle, most) if noise_bound(middle) else (low, middle)
    grid = np.geomspace(least, most, CONSTANTS)
    constants = np.union1d(grid, [task.lipschitz] if task.lipschitz else [])
    noise_bounds = np.array(list(map(noise_bound, constants)))
    shown = np.count_nonzero(noise_bounds) + 1
    return LeastConstants(constants[:shown], noise_bounds[:shown], len(y))
