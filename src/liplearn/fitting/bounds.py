"""Worst-case bounds for a table, from constants that its owner vouches for."""

import numpy as np

from liplearn.arrays import Floats, Integers
from liplearn.estimators.interpolator import LipschitzInterpolator
from liplearn.estimators.refutation import RefutedConstants
from liplearn.files.tables.table import Table
from liplearn.fitting.assessment import Bounds
from liplearn.fitting.task import FitTask


def input_noise(table: Table, task: FitTask) -> Floats:
    """One bound for each input."""
    given, inputs = task.input_noise_bound or (0.0,), len(table.features)
    if len(given) not in (1, inputs):
        raise ValueError(
            f"the input noise bound has {len(given)} numbers, and needs one, or one for each of "
            f"the inputs {', '.join(map(repr, table.features))}"
        )
    return np.full(inputs, given)


def bounding_model(table: Table, task: FitTask, rows: Integers | slice) -> LipschitzInterpolator:
    assert task.lipschitz is not None
    model = LipschitzInterpolator(task.lipschitz, task.noise_bound, outliers=task.outliers)
    if task.input_noise_bound:
        model.set_params(input_noise_bound=input_noise(table, task))
    return model.fit(table.X[rows], table.y[rows])


def bounds_at(
    X: Floats, table: Table, task: FitTask, rows: Integers | slice
) -> tuple[Floats, Floats]:
    """From these rows of the table. X is measured as they are, so it has their input noise."""
    radius = input_noise(table, task) if task.input_noise_bound else None
    return bounding_model(table, task, rows).predict_bounds(X, radius)


def find_refutation(table: Table, task: FitTask, rows: Integers | slice) -> str | None:
    """Why these rows refute the constants, with their numbers in the file, if they do."""
    model, numbers = bounding_model(table, task, rows), table.row_numbers[rows]
    try:
        model.predict_bounds(table.X[:1])
    except RefutedConstants as refuted:
        return refuted.naming(numbers[list(refuted.rows)].tolist(), "of the file")
    return None


def held_out_bounds(table: Table, task: FitTask, fitted: Integers, held_out: Integers) -> Bounds:
    lower, upper = bounds_at(table.X[held_out], table, task, fitted)
    y = table.y[held_out]
    excess: Floats = np.maximum(lower - y, y - upper) - (task.noise_bound or 0.0)
    rounding = 1e-12 * np.abs(y)
    return Bounds(lower, upper, table.row_numbers[held_out][excess > rounding].tolist())
