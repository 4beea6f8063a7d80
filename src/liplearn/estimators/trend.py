"""Least squares, as the trend that an interpolator corrects."""

import numpy as np

from liplearn.arrays import Floats


def fit_linear(X: Floats, y: Floats) -> tuple[Floats, float]:
    """Least-squares coefficients and intercept, whatever the units of the columns."""
    X = np.asfortranarray(X)  # sums down a column are then several times faster
    centre, extent = X.mean(axis=0), np.ptp(X, axis=0)
    unit = np.where(extent > 0, extent, np.inf)
    # Centring leaves equal columns some ulps apart, which the default cut-off would fit.
    coefficients = np.linalg.lstsq((X - centre) / unit, y - y.mean(), rcond=1e-10)[0] / unit
    return coefficients, float(y.mean() - centre @ coefficients)
