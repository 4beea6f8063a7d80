"""Turns the estimators' parameters into arrays, or says what is wrong with them."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import ArrayLike

from liplearn.arrays import Floats, Integers, refuse_masked
from liplearn.envelopes.metric import Metric
from liplearn.envelopes.noise_range import NoiseRange
from liplearn.kernels.scan import Distances


def finite_array(value: ArrayLike, name: str) -> Floats:
    """A copy, so that the caller's later changes do not reach the model."""
    refuse_masked(value, name=name)
    try:
        array = np.asarray(value)
    except ValueError:  # ragged
        array = np.array(None)
    if array.dtype.kind not in "iuf" or not np.isfinite(array).all():
        raise ValueError(f"{name} must be made of finite numbers, but is {value!r}.")
    return array.astype(np.float64, order="C")


def one_for_each(value: ArrayLike, name: str, count: int, what: str, least: float = 0) -> Floats:
    """A number, or one for each feature or output, as an array of shape (count,)."""
    array = finite_array(value, name)
    if array.shape not in [(), (count,)]:
        raise ValueError(
            f"{name} must be a number or have one entry for each of the {count} {what}, "
            f"but has shape {array.shape}."
        )
    if (array < least).any():
        raise ValueError(f"{name} must be at least {least}, but is {value!r}.")
    return np.full(count, array)


def refuse_other_order(features: Iterable[object], **values: object) -> None:
    """Values are read by position, which is wrong for one that pandas labels in another order."""
    names = list(features)
    for name, value in values.items():
        for labels in map(list, getattr(value, "axes", [])):
            if set(labels) == set(names) and labels != names:
                raise ValueError(f"{name} is labelled {labels}. Put it in the order {names}.")


def noise_range(noise_bound: ArrayLike, outputs: int) -> NoiseRange:
    bound = finite_array(noise_bound, "noise_bound")
    if bound.shape == ():
        bound = np.array([-bound, bound])
    elif bound.shape == (2,) == (outputs,) and (bound >= 0).all():
        first, second = bound.tolist()
        one_range = f"({first}, {second})" if first == 0 else "(low, high)"
        raise ValueError(
            f"With two outputs, noise_bound={[first, second]} is ambiguous. Write "
            f"{[(0 - first, first), (0 - second, second)]} for a bound on each output, or "
            f"[{one_range}, {one_range}] for one range on both, with low <= 0 <= high."
        )
    if bound.shape not in [(2,), (outputs, 2)] or (bound * [1, -1] > 0).any():
        raise ValueError(
            "noise_bound must be a number that is at least 0, a pair (low, high) with "
            f"low <= 0 <= high, or such a pair for each output, but is {noise_bound!r}."
        )
    return NoiseRange(*np.full((outputs, 2), bound).T.copy())


def slope_ranges(slopes: ArrayLike, features: int, outputs: int) -> Floats:
    """With shape (outputs, features, 2)."""
    ranges = finite_array(slopes, "slopes")
    if ranges.shape not in [(features, 2), (outputs, features, 2)]:
        raise ValueError(
            f"slopes must have shape (features, 2) = {features, 2} or (outputs, features, 2) = "
            f"{outputs, features, 2}, but has shape {ranges.shape}."
        )
    if len(wrong := np.argwhere(ranges[..., 0] > ranges[..., 1])):
        raise ValueError(
            "Each range of slopes must be (least, greatest), but "
            f"slopes{wrong[0].tolist()} is {ranges[tuple(wrong[0])].tolist()}."
        )
    return np.broadcast_to(ranges, (outputs, features, 2))


def box_radius(radius: Any, queries: Floats) -> Floats:
    """With two axes, which broadcast to those of the queries. The kernels check its values."""
    is_plain = type(radius) is float or (type(radius) is np.ndarray and radius.dtype == np.float64)
    radii = np.asarray(radius, order="C") if is_plain else finite_array(radius, "radius")
    count, features = queries.shape
    if radii.shape not in [(), (features,), (count, features), (1, features), (count, 1)]:
        raise ValueError(
            f"radius must be a number, or have shape (features,) = {(features,)} or "
            f"(queries, features) = {queries.shape}, but has shape {radii.shape}."
        )
    return radii if radii.ndim == 2 else radii.reshape(1, -1)


def box(low: ArrayLike, high: ArrayLike, features: int) -> tuple[Floats, Floats]:
    least = one_for_each(low, "low", features, "features", -np.inf)
    most = one_for_each(high, "high", features, "features", -np.inf)
    if (least > most).any():
        raise ValueError(f"low must be at most high, but they are {least} and {most}.")
    return least, most


def whole_number(value: Any, name: str, least: int) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise ValueError(f"{name} must be an integer that is at least {least}, but is {value!r}.")
    return int(value)


def output_number(output: int | None, outputs: int) -> int:
    if output is None and outputs == 1:
        return 0
    if not isinstance(output, Integral) or not 0 <= output < outputs:
        raise ValueError(
            f"output must be a column of y, from 0 to {outputs - 1}, but is {output!r}."
        )
    return int(output)


def row_numbers(rows: ArrayLike, count: int) -> Integers:
    """Sorted, and each once."""
    refuse_masked(rows, name="rows")
    numbers = np.atleast_1d(rows)
    if numbers.dtype == bool and numbers.shape == (count,):
        return np.flatnonzero(numbers)
    if numbers.ndim > 1 or (numbers.size and numbers.dtype.kind not in "iu"):
        raise ValueError(
            f"rows must be integers, or a mask of all {count:,} rows, but is {rows!r}."
        )
    if len(wrong := numbers[(numbers < 0) | (numbers >= count)]):
        raise ValueError(f"rows must be from 0 to {count - 1:,}, but one is {wrong[0]}.")
    return np.unique(numbers).astype(np.int64)


def thread_count(n_jobs: int | None) -> int:
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise ValueError(f"n_jobs must be None or an integer other than 0, but is {n_jobs!r}.")
    return 1 if n_jobs is None else int(effective_n_jobs(n_jobs))


def checked_metric(
    features: int, p: float, alpha: float, scale: ArrayLike | None, metric: Distances | None
) -> Metric:
    factors = None if scale is None else one_for_each(scale, "scale", features, "features")
    return Metric(features, p, alpha, factors, metric)


def metric_of(settings: Mapping[str, Any], features: int) -> Metric:
    return checked_metric(features, *(settings[key] for key in ["p", "alpha", "scale", "metric"]))
