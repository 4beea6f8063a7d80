"""Dynamic models of a series, chosen by held-out simulation error."""

from collections.abc import Callable, Sequence
from typing import Self

import numpy as np
from scipy.spatial import cKDTree
from sklearn.base import clone
from sklearn.preprocessing import StandardScaler

from liplearn.arrays import Floats
from liplearn.dynamics.selection import simulation_errors
from liplearn.dynamics.series import BrokenSeriesError, Series, rmse
from liplearn.estimators.lagged import LaggedModel
from liplearn.estimators.tuned import TunedInterpolator
from liplearn.files.tables.options import MAX_CELLS
from liplearn.files.tables.table import Table
from liplearn.fitting.assessment import (
    INTERPOLATION,
    LINEAR,
    NEIGHBOURS,
    ON_RESIDUALS,
    Assessment,
    Score,
)
from liplearn.fitting.task import FitTask

# In order of preference where their errors tie.
STRUCTURES = {
    LINEAR: LaggedModel(None),
    ON_RESIDUALS: LaggedModel(TunedInterpolator(), on_residuals=True),
    INTERPOLATION: LaggedModel(TunedInterpolator()),
}


class _Neighbours:
    """The mean of five neighbours. scikit-learn's takes twenty times as long for a single row."""

    def fit(self, X: Floats, y: Floats) -> Self:
        self.spread = StandardScaler().fit(X).scale_
        self.tree, self.y = cKDTree(X / self.spread), y
        return self

    def predict(self, X: Floats) -> Floats:
        nearest = self.tree.query(X / self.spread, k=min(5, len(self.y)))[1]
        return np.asarray(self.y[nearest].sum(axis=1) / nearest.shape[1])


def assess_series(table: Table, task: FitTask, announce: Callable[[str], object]) -> Assessment:
    """The earlier rows choose the model and its lags. The later rows only score it."""
    try:
        return _assess(table, task, announce)
    except BrokenSeriesError as error:
        causes = [n for n in table.notes if n.startswith(("The series starts", "Left out for"))]
        remedy = "Use fewer lags or longer stretches."
        if any("after a gap" in cause for cause in causes):
            remedy = (
                "Lags need even steps: resample the rows to one rate, or fit those of one rate "
                "alone. To take each row as one step, remove the column with the gaps."
            )
        raise ValueError(" ".join([str(error), *causes, remedy])) from None


def _assess(table: Table, task: FitTask, announce: Callable[[str], object]) -> Assessment:
    known = max(task.lags)
    if (values := (table.X.size + table.y.size) * (known + 1)) > MAX_CELLS:
        raise ValueError(f"{known} lags make {values:,} values, and the limit is {MAX_CELLS:,}")
    earlier, later = as_series(table).split(task.test_fraction)
    scored = later.is_past(known)

    scores, models = {}, {}
    for name, structure in (STRUCTURES | {NEIGHBOURS: LaggedModel(_Neighbours())}).items():
        announce(name)
        models[name], validation_rmse = best_lags(structure, task.lags, earlier)
        model = clone(models[name]).fit(earlier.X, earlier.y, earlier.experiments)
        simulated = model.replay(later.X, later.y, later.experiments, known)[scored]
        one_step = model.predict(later.X, later.y, later.experiments)[scored]
        scores[name] = Score(
            rmse(simulated, later.y[scored]),
            simulated,
            model.lags,
            one_step_rmse=rmse(one_step, later.y[scored]),
            validation_rmse=validation_rmse,
        )
    chosen = min(STRUCTURES, key=lambda name: scores[name].validation_rmse or 0.0)
    held_out = len(earlier.y) + np.flatnonzero(scored)
    return Assessment(table, held_out, scores, chosen, models[chosen])


def best_lags(
    structure: LaggedModel, lags: Sequence[int], series: Series
) -> tuple[LaggedModel, float]:
    """The structure with the lags of least validation error, not yet fitted, and that error."""
    candidates = [clone(structure).set_params(lags=count) for count in sorted(set(lags))]
    errors = simulation_errors(candidates, series.X, series.y, series.experiments)
    return candidates[errors.argmin()], float(errors.min())


def as_series(table: Table) -> Series:
    if table.runs is None:
        raise ValueError("its rows form a grid. Name the dimension besides time as the experiment")
    return Series(table.X, table.y, table.runs)
