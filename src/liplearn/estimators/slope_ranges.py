"""Interpolation with a known range for each partial derivative."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from liplearn.arrays import Floats
from liplearn.envelopes.rounding import ULP, Rounding
from liplearn.envelopes.slope_ranges import SlopeRanges
from liplearn.estimators.guaranteed import GuaranteedRegressor
from liplearn.estimators.parameters import slope_ranges


class SlopeInterpolator(GuaranteedRegressor):
    """Lipschitz interpolation of what the plane of the middle slopes leaves over.

    Where a target is nearly linear, its bounds are far tighter than those of one constant. A
    monotone target has a range that starts or ends at 0.

    Parameters
    ----------
    slopes : array of shape (features, 2) or (outputs, features, 2)
        The least and the greatest value of each partial derivative. They must hold on a box that
        contains the true inputs of the samples, and the queries.
    noise_bound, input_noise_bound, outliers, n_jobs
        As for `LipschitzInterpolator`.

    Examples
    --------
    >>> model = SlopeInterpolator([(0, 2)], noise_bound=0.25).fit([[0], [1]], [0, 1])
    >>> model.predict_bounds([[0.5], [2]])
    (array([-0.25,  0.75]), array([1.25, 3.25]))
    """

    _PARAMETERS = "slopes", "noise_bound", "n_jobs", "input_noise_bound", "outliers"

    def __init__(
        self,
        slopes: ArrayLike,
        noise_bound: ArrayLike | None = None,
        *,
        input_noise_bound: ArrayLike = 0.0,
        outliers: int = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.slopes, self.noise_bound, self.n_jobs = slopes, noise_bound, n_jobs
        self.input_noise_bound, self.outliers = input_noise_bound, outliers

    def _cones(
        self, settings: dict[str, Any], features: int, outputs: int, rounding: Rounding
    ) -> tuple[SlopeRanges, Floats]:
        error = 2 * rounding.coarsest(features + outputs)[0].max() + features * ULP
        ranges = slope_ranges(settings["slopes"], features, outputs)
        return SlopeRanges(ranges, error), np.ones(outputs)
