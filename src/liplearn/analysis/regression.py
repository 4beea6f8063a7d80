"""Means and slopes, with 95% bootstrap intervals over whole replicates.

One replicate's samples are nested in n, so its errors at different n are not independent.
"""

from typing import NamedTuple

import numpy as np
import xarray as xr

from liplearn.arrays import Floats

RESAMPLES = 4000
SMALLEST = np.finfo(float).tiny


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @classmethod
    def from_resamples(cls, values: Floats) -> "Estimate":
        """The first value is the estimate, and the others its bootstrap copies."""
        low, high = np.quantile(values[1:], [0.025, 0.975], method="inverted_cdf")
        return cls(float(values[0]), float(low), float(high))


def recorded(values: xr.DataArray) -> xr.DataArray:
    """One case's values, replicates first, without the NaN that pads it to the other cases."""
    for dimension in values.dims:
        values = values.dropna(dimension, how="all")
    return values.transpose("replicate", ...)


def resampled_means(values: Floats) -> Floats:
    """The mean over the first axis, followed by its bootstrap copies.

    Arrays of one length are resampled alike, so that cases on the same data stay paired.
    """
    count = len(values)
    weights = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), RESAMPLES)
    return np.tensordot(np.vstack([np.ones(count), weights]) / count, values, axes=1)


def mean(values: xr.DataArray) -> Estimate:
    """Of one number a replicate."""
    return Estimate.from_resamples(resampled_means(recorded(values).values))


def upper_half(errors: xr.DataArray) -> xr.DataArray:
    """The upper half of the range of log n, where n is the dimension that is not `replicate`."""
    errors = recorded(errors)
    logarithms = np.log(errors[errors.dims[1]].values)
    return errors[:, logarithms >= (logarithms[0] + logarithms[-1]) / 2 - 0.01]


def resampled_slopes(errors: xr.DataArray, with_logarithm: bool, moment: float = 1) -> Floats:
    """The slope of log(mean error) against log(log n / n), or log(1 / n), and its copies.

    If `errors` holds p-th powers, `moment` = p fits the p-th root of their mean.
    """
    errors = upper_half(errors)
    n = errors[errors.dims[1]].values.astype(float)
    rate = np.log(np.log(n) / n if with_logarithm else 1 / n)
    logarithms = np.log(np.maximum(resampled_means(errors.values), SMALLEST)) / moment
    return np.polyfit(rate, logarithms.T, 1)[0, :]


def slope(errors: xr.DataArray, with_logarithm: bool, moment: float = 1) -> Estimate:
    return Estimate.from_resamples(resampled_slopes(errors, with_logarithm, moment))
