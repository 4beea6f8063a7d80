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
    standard_error: float = 0
    """By how much `value` scatters from one seed to another."""
    replicates: int = 1
    """How many independent values that was estimated from."""

    @classmethod
    def from_resamples(cls, values: Floats, replicates: int) -> "Estimate":
        """The first value is the estimate, and the others its bootstrap copies."""
        low, high = np.quantile(values[1:], [0.025, 0.975], method="inverted_cdf")
        with np.errstate(invalid="ignore"):  # a diverged run is infinite
            error = values[1:].std() * (replicates / (replicates - 1)) ** 0.5
        return cls(float(values[0]), float(low), float(high), float(error), replicates)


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
    values = recorded(values)
    return Estimate.from_resamples(resampled_means(values.values), len(values))


def maximum(values: xr.DataArray) -> Estimate:
    """The worst instance, for a bound that has no exceptions. It is a fact, and has no interval.

    The bootstrap fails for a maximum. Its error here is the least s for which t·s reaches down from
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
    """The slope of log(mean error) against log(log n / n), or log(1 / n), and its copies.

    If `errors` holds p-th powers, `moment` = p fits the p-th root of their mean.
    """
    errors = upper_half(errors)
    n = errors[errors.dims[1]].values.astype(float)
    rate = np.log(np.log(n) / n if with_logarithm else 1 / n)
    logarithms = np.log(np.maximum(resampled_means(errors.values), SMALLEST)) / moment
    return np.polyfit(rate, logarithms.T, 1)[0, :]


def slope(errors: xr.DataArray, with_logarithm: bool, moment: float = 1) -> Estimate:
    slopes = resampled_slopes(errors, with_logarithm, moment)
    return Estimate.from_resamples(slopes, len(recorded(errors)))
