"""Turns a user's X and y into the core's arrays, and notes the precision that they came in."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import check_array, check_X_y

from liplearn.arrays import Floats, refuse_masked
from liplearn.envelopes.rounding import Coarse

FLOAT64 = np.dtype(np.float64)
COARSEST_LAST = np.float32, np.float16


def is_plain(array: Any) -> bool:
    return type(array) is np.ndarray and array.dtype == FLOAT64 and array.size > 0


def check_samples(estimator: BaseEstimator, X: Any, y: Any) -> tuple[Floats, Floats, Coarse]:
    """X and y as contiguous float64, and the columns that were coarser."""
    if is_plain(X) and is_plain(y) and X.ndim == 2 and y.ndim < 3 and y.shape[:1] == X.shape[:1]:
        return np.ascontiguousarray(X), np.ascontiguousarray(y), {}
    refuse_masked(X, y)
    points, values = check_X_y(X, y, dtype=FLOAT64, multi_output=True, estimator=estimator)
    values = check_array(values, dtype=FLOAT64, ensure_2d=False, input_name="y")
    columns = enumerate([*_column_types(X, points), *_column_types(y, values)])
    coarse = {column: kind for column, types in columns for kind in COARSEST_LAST if kind in types}
    return np.ascontiguousarray(points), np.ascontiguousarray(values), coarse


def _column_types(table: Any, converted: Floats) -> Iterable[set[type]]:
    """The types of the values in each column, which one array of them all would lose."""
    if hasattr(table, "columns"):
        return ({np.asarray(table[name]).dtype.type} for name in table.columns)
    if not isinstance(table, list | tuple):
        table = np.asarray(table)
        if table.dtype != object:
            return [{table.dtype.type}] * converted[0].size
    columns = zip(*table, strict=True) if converted.ndim == 2 else [table]
    return (set(map(type, column)) for column in columns)
