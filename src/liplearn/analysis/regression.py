"""Means and slopes, with 95% intervals: Student's, on the jackknife's standard error.

Whole replicates are left out, since one replicate's samples are nested in n. A percentile
bootstrap would be too narrow: with 6 replicates it covers 84%.
"""

from typing import NamedTuple

import numpy as np
import xarray as xr
from scipy.special import stdtrit

from liplearn.arrays import Floats

SMALLEST = np.finfo(float).tiny


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    standard_error: float = 0
    """By how much `value` scatters from one seed to another."""
    replicates: int = 1
    """How many independent values that was estimated from."""

    @classmethod
    def from_resamples(cls, values: Floats) -> Estimate:
        """The first value is the estimate, and each of the others leaves one replicate out."""
        low, high, error = map(float, interval(values))
        return cls(float(values[0]), low, high, error, len(values) - 1)


def interval(values: Floats, miss: float = 0.05) -> tuple[Floats, Floats, Floats]:
    """The two ends and the standard error, from resamples along the first axis."""
    freedom = len(values) - 2
    with np.errstate(invalid="ignore"):  # a diverged run is infinite
        error = np.sqrt(freedom) * (values[1:] - values[0]).std(axis=0)
        reach = np.where(np.isinf(values[0]), 0, stdtrit(freedom, 1 - miss / 2) * error)
    return values[0] - reach, values[0] + reach, error


def recorded(values: xr.DataArray) -> xr.DataArray:
    """One case's values, replicates first, without the NaN that pads it to the other cases."""
    for dimension in values.dims:
        values = values.dropna(dimension, how="all")
    return values.transpose("replicate", ...)


def resampled_means(values: Floats) -> Floats:
    """The mean over the first axis, followed by the means without each replicate in turn.

    So cases on the same data stay paired.
    """
    whole = values.mean(axis=0, keepdims=True)
    with np.errstate(invalid="ignore"):  # a diverged run is infinite
        return np.concatenate([whole, whole + (whole - values) / (len(values) - 1)])


def mean(values: xr.DataArray) -> Estimate:
    """Of one number a replicate."""
    return Estimate.from_resamples(resampled_means(recorded(values).values))


def maximum(values: xr.DataArray) -> Estimate:
    """The worst instance, for a bound that has no exceptions. It is a fact, and has no interval.

    Resampling fails for a maximum. Its error here is the least s for which t·s reaches down from
    the largest of the replicates' own maxima past t² of the others, for every t. Under any law,
    the chance that so many all exceed another run's maximum is below 2^(−t²).
    """
    others = [name for name in values.dims if name != "replicate"]
    peaks = np.sort(values.max(others).dropna("replicate").values)[::-1]
    worst = float(values.max())
    with np.errstate(invalid="ignore"):  # a diverged run is infinite
        error = np.max((worst - peaks[1:]) / np.sqrt(np.arange(1, len(peaks))), initial=0)
    return Estimate(worst, worst, worst, float(error), len(peaks))


def upper_half(errors: xr.DataArray) -> xr.DataArray:
    """The upper half of the range of log n, where n is the dimension that is not `replicate`."""
    errors = recorded(errors)
    logarithms = np.log(errors[errors.dims[1]].values)
    return errors[:, logarithms >= (logarithms[0] + logarithms[-1]) / 2 - 0.01]


def resampled_slopes(errors: xr.DataArray, with_logarithm: bool, moment: float = 1) -> Floats:
    """The slope of log(mean error) against log(log n / n), or log(1 / n), and its resamples.

    If `errors` holds p-th powers, `moment` = p fits the p-th root of their mean.
    """
    errors = upper_half(errors)
    n = errors[errors.dims[1]].values.astype(float)
    rate = np.log(np.log(n) / n if with_logarithm else 1 / n)
    logarithms = np.log(np.maximum(resampled_means(errors.values), SMALLEST)) / moment
    return np.polyfit(rate, logarithms.T, 1)[0, :]


def slope(errors: xr.DataArray, with_logarithm: bool, moment: float = 1) -> Estimate:
    return Estimate.from_resamples(resampled_slopes(errors, with_logarithm, moment))
