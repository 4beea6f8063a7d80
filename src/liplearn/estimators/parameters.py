"""Turns the estimators' parameters into arrays, or says what is wrong with them."""

from numbers import Integral, Real

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import ArrayLike

from liplearn.arrays import Floats
from liplearn.kernels.index import Index, TreeIndex
from liplearn.kernels.scan import Metric, ScanIndex


def refuse_masked(*arrays: object) -> None:
    """NumPy and scikit-learn drop a mask without a word, and use the value under it."""
    if any(isinstance(array, np.ma.MaskedArray) and np.ma.is_masked(array) for array in arrays):
        raise ValueError("The data have masked values. Leave those rows out.")


def finite_array(value: ArrayLike, name: str) -> Floats:
    """A copy, so that the caller's later changes do not reach the model."""
    try:
        array = np.asarray(value)
    except ValueError:  # ragged
        array = np.array(None)
    if array.dtype.kind not in "iuf" or not np.isfinite(array).all():
        raise ValueError(f"{name} must be made of finite numbers, but is {value!r}.")
    return array.astype(np.float64)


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


def noise_range(noise_bound: ArrayLike, outputs: int) -> Floats:
    """The least and the greatest noise, with shape (2, outputs)."""
    bound = finite_array(noise_bound, "noise_bound")
    if bound.shape == ():
        bound = np.array([-bound, bound])
    # The signs also catch one symmetric bound for each of two outputs, which is not a pair.
    if bound.shape not in [(2,), (outputs, 2)] or (bound * [1, -1] > 0).any():
        raise ValueError(
            "noise_bound must be a number that is at least 0, a pair (low, high) with "
            f"low <= 0 <= high, or such a pair for each output, but is {noise_bound!r}."
        )
    return np.full((outputs, 2), bound).T.copy()


def thread_count(n_jobs: int | None) -> int:
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise ValueError(f"n_jobs must be None or an integer other than 0, but is {n_jobs!r}.")
    return 1 if n_jobs is None else int(effective_n_jobs(n_jobs))


def empty_index(
    features: int,
    outputs: int,
    p: float,
    alpha: float,
    scale: ArrayLike | None = None,
    metric: Metric | None = None,
) -> Index:
    if not (isinstance(alpha, Real) and 0 < float(alpha) <= 1):
        raise ValueError(f"alpha must be above 0 and at most 1, but is {alpha!r}.")
    if not (isinstance(p, Real) and float(p) >= 1):
        raise ValueError(f"p must be at least 1, or numpy.inf, but is {p!r}.")
    if metric is None:
        factors = one_for_each(1 if scale is None else scale, "scale", features, "features")
        return TreeIndex(factors, outputs, p, alpha)
    if not callable(metric):
        raise ValueError(f"metric must be a function of two arrays of points, but is {metric!r}.")
    if scale is not None or p != 2:
        raise ValueError("metric replaces the norm, so p and scale cannot be given with it.")
    return ScanIndex(metric, features, outputs, alpha)
