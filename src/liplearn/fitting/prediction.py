"""The chosen model, fitted to every row, and what it predicts for a second file."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from liplearn.arrays import Floats
from liplearn.estimators.lagged import LaggedModel, steps_into_experiment
from liplearn.files.tables.table import Table, naming_the_file, read_table
from liplearn.fitting.assessment import Assessment
from liplearn.fitting.bounds import bounding_model
from liplearn.fitting.dynamic import as_series
from liplearn.fitting.task import FitTask


def refit(assessment: Assessment, task: FitTask) -> Any:
    table, model = assessment.table, clone(assessment.estimator)
    if task.lags:
        return model.fit(table.X, table.y, table.runs)
    # With the names, the model can tell when it is later given columns in another order.
    return model.fit(_named_inputs(table, table.features), table.y)


def read_queries(path: Path, fitted: Table, task: FitTask) -> Table:
    """A series needs its target too, but only in the rows that start each free run."""
    queries = read_table(
        path,
        fitted.target if task.lags else None,
        fitted.features,
        experiment=task.experiment,
        options=task if path == task.file else task.model_copy(update={"sheet": None}),
        target_may_be_empty=True,
    )
    if task.lags:
        with naming_the_file(path):
            age = steps_into_experiment(as_series(queries).experiments, len(queries.y))
            if (is_needed := np.isnan(queries.y) & (age < max(task.lags))).any():
                raise ValueError(
                    f"row {queries.row_numbers[is_needed][0]}, column {queries.target!r}: the cell "
                    f"is empty, and a free run starts from {max(task.lags)} measured values"
                )
    return queries


def predict(model: Any, queries: Table, assessment: Assessment, task: FitTask) -> pd.DataFrame:
    """A row for each query, in the file's order and with its row number there.

    The columns have fixed names and hold only numbers, so a spreadsheet finds no formula in them.
    """
    if task.lags:
        columns = {"predicted": _run_freely(model, queries)}
    else:
        X = _named_inputs(queries, assessment.table.features)
        predicted, radius = model.predict(X), model.interval_radius(task.coverage)
        columns = {
            "predicted": predicted,
            "interval_low": predicted - radius,
            "interval_high": predicted + radius,
        }
        if task.lipschitz is not None and assessment.refutation is None:
            bounds = bounding_model(assessment.table, task, slice(None)).predict_bounds(queries.X)
            columns["bound_low"], columns["bound_high"] = bounds
    return pd.DataFrame({"row": queries.row_numbers} | columns).sort_values("row")


def _named_inputs(table: Table, names: tuple[str, ...]) -> pd.DataFrame:
    return pd.DataFrame(table.X, columns=list(names))


def _run_freely(model: LaggedModel, queries: Table) -> Floats:
    """From the last measured value of an experiment that stops short, or else from its first."""
    series = as_series(queries)
    starts = np.flatnonzero(np.diff(series.experiments)) + 1
    runs = []
    for X, y in zip(np.split(series.X, starts), np.split(series.y, starts), strict=True):
        known = int(np.isnan(y).argmax())
        runs.append(model.replay(X, np.nan_to_num(y), known=known))
    return np.concatenate(runs)
