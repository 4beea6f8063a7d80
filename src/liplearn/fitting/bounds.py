"""Worst-case bounds for a table, from constants that its owner vouches for."""

import numpy as np

from liplearn.arrays import Floats, Integers
from liplearn.estimators.interpolator import LipschitzInterpolator
from liplearn.estimators.refutation import RefutedConstants
from liplearn.files.tables.table import Table
from liplearn.fitting.assessment import Bounds
from liplearn.fitting.task import FitTask


def bounding_model(table: Table, task: FitTask, rows: Integers | slice) -> LipschitzInterpolator:
    assert task.lipschitz is not None
    return LipschitzInterpolator(task.lipschitz, task.noise_bound).fit(table.X[rows], table.y[rows])


def find_refutation(table: Table, task: FitTask, rows: Integers | slice) -> str | None:
    """Why these rows refute the constants, with their numbers in the file, if they do."""
    model, numbers = bounding_model(table, task, rows), table.row_numbers[rows]
    try:
        model.predict_bounds(table.X[:1])
    except RefutedConstants as refuted:
        first, second = numbers[list(refuted.rows)]
        rows_of_file = f"Rows {first} and {second} of the file"
        return f"The data refute the constants. {rows_of_file} {refuted.demand}"
    return None


def held_out_bounds(table: Table, task: FitTask, fitted: Integers, held_out: Integers) -> Bounds:
    lower, upper = bounding_model(table, task, fitted).predict_bounds(table.X[held_out])
    y = table.y[held_out]
    excess: Floats = np.maximum(lower - y, y - upper) - (task.noise_bound or 0.0)
    rounding = 1e-12 * np.abs(table.y).max()
    return Bounds(lower, upper, table.row_numbers[held_out][excess > rounding].tolist())
