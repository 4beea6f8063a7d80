"""Models of a table whose rows stand alone."""

from collections.abc import Callable

import numpy as np
from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from liplearn.arrays import Integers
from liplearn.estimators.selection import rmse
from liplearn.estimators.tuned import TunedInterpolator
from liplearn.files.tables.table import Table
from liplearn.fitting.assessment import (
    INTERPOLATION,
    LINEAR,
    NEIGHBOURS,
    Assessment,
    Interval,
    Score,
)
from liplearn.fitting.bounds import find_refutation, held_out_bounds
from liplearn.fitting.task import FitTask


def assess_table(
    table: Table, task: FitTask, seed: int, announce: Callable[[str], object]
) -> Assessment:
    if not table.features:
        raise ValueError("no column of numbers is left to predict from. For a series, set lags")
    fitted, held_out = _split(len(table.y), task, seed)
    X, y = table.X[held_out], table.y[held_out]
    tuned = TunedInterpolator(time_series=task.time_series, random_state=seed)
    models = {
        INTERPOLATION: tuned,
        LINEAR: make_pipeline(StandardScaler(), LinearRegression()),
        NEIGHBOURS: make_pipeline(StandardScaler(), KNeighborsRegressor(min(5, len(fitted)))),
    }
    scores = {}
    for name, model in models.items():
        announce(name)
        predicted = model.fit(table.X[fitted], table.y[fitted]).predict(X)
        scores[name] = Score(rmse(predicted, y), predicted)

    radius = tuned.interval_radius(task.coverage)
    is_covered = np.abs(scores[INTERPOLATION].predicted - y) <= radius
    interval = Interval(float(is_covered.mean()), 2 * radius)
    bounds = refutation = None
    if task.lipschitz is not None:
        announce("bounds")
        refutation = find_refutation(table, task, slice(None))
        if refutation is None or find_refutation(table, task, fitted) is None:
            bounds = held_out_bounds(table, task, fitted, held_out)
    return Assessment(
        table, held_out, scores, INTERPOLATION, clone(tuned), interval, bounds, refutation
    )


def _split(rows: int, task: FitTask, seed: int) -> tuple[Integers, Integers]:
    cut = rows - max(round(task.test_fraction * rows), 1)
    if cut < 2:
        raise ValueError(f"with {rows} usable rows, too few are left to fit once some are held out")
    order = np.arange(rows) if task.time_series else np.random.default_rng(seed).permutation(rows)
    return np.sort(order[:cut]), np.sort(order[cut:])
