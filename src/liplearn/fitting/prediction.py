"""The chosen model, fitted to every row, and what it predicts for a second file."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from liplearn.arrays import Floats
from liplearn.estimators.lagged import LaggedModel, steps_into_experiment
from liplearn.files.tables.table import Table, naming_the_file, read_table
from liplearn.fitting.assessment import Assessment
from liplearn.fitting.bounds import bounds_at
from liplearn.fitting.dynamic import as_series
from liplearn.fitting.task import FitTask


def refit(assessment: Assessment) -> Any:
    table, model = assessment.table, clone(assessment.estimator)
    # With the names, the model can tell when it is later given columns in another order.
    X = _named_inputs(table, table.features)
    if assessment.interval is None:
        return model.fit(X if table.features else None, table.y, table.runs)
    model.fit(X, table.y).drifts_ = assessment.interval.drifts  # as it was printed
    return model


def read_queries(path: Path, fitted: Table, task: FitTask) -> Table:
    """A series needs its target too, but only in the rows that start each free run."""
    queries = read_table(
        path,
        fitted.target if task.lags else None,
        fitted.features,
        experiment=task.experiment,
        options=task if path == task.file else task.model_copy(update={"sheet": None}),
        is_series=bool(task.lags),
        to_predict=True,
        fitted=fitted.spelling,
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
    fitted = assessment.table
    if task.lags:
        columns = {"predicted": _run_freely(model, queries)}
        # A free run's own outputs are inputs too.
        seen, run = np.c_[fitted.X, fitted.y], np.c_[queries.X, columns["predicted"]]
        is_outside = ~((seen.min(axis=0) <= run) & (run <= seen.max(axis=0))).all(axis=1)
    else:
        X = _named_inputs(queries, fitted.features)
        predicted, radii = model.predict(X), model.interval_radii(X, task.coverage)
        is_outside = model.is_outside(X)
        if fitted.clock in fitted.features and not assessment.is_ordered:
            radii[is_outside] = np.inf  # a shuffle tests no forecast
        low, high = predicted - radii, predicted + radii
        columns = {"predicted": predicted, "interval_low": low, "interval_high": high}
        if task.lipschitz is not None and assessment.refutation is None:
            bounds = bounds_at(queries.X, fitted, task, slice(None))
            columns["bound_low"], columns["bound_high"] = bounds
    frame = pd.DataFrame({"row": queries.row_numbers} | columns)
    return frame.assign(outside_range=is_outside.astype(int)).sort_values("row")


def remarks(model: Any, predictions: pd.DataFrame | None) -> Iterator[str]:
    """What a user of the model and its predictions must know."""
    if getattr(model, "drifts_", False):
        yield "The model's errors drift with time, so its intervals are infinite."
    if predictions is None:
        return
    if diverged := predictions["predicted"].isna().sum():
        yield f"The free run diverged, so {diverged:,} rows have no value."
    if "interval_low" in predictions and not model.drifts_:
        unbounded = np.isinf(predictions["interval_low"]).sum()
        if unbounded:
            yield f"{unbounded:,} intervals are infinite, since too few rows are like those."
    if outside := predictions["outside_range"].sum():
        yield (
            f"{outside:,} of the rows lie outside the fitted range, where the errors are unknown. "
            "The column outside_range marks them."
        )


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
