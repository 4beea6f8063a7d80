"""What the interpolators with known constants share: worst-case bounds."""

from abc import abstractmethod
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from liplearn.arrays import Floats, Integers
from liplearn.envelopes.envelopes import Envelopes
from liplearn.envelopes.guarantee import Guarantee
from liplearn.envelopes.metric import Metric
from liplearn.envelopes.noise_range import NoiseRange
from liplearn.envelopes.outliers import MOST_OUTLIERS
from liplearn.envelopes.rounding import Rounding
from liplearn.envelopes.slope_ranges import SlopeRanges
from liplearn.estimators.base import EnvelopeRegressor, Fit
from liplearn.estimators.parameters import (
    box_radius,
    one_for_each,
    refuse_other_order,
    whole_number,
)
from liplearn.estimators.refutation import Refutation


class GuaranteedRegressor(EnvelopeRegressor):
    # The pickles of 0.1.0 lack these two.
    input_noise_bound: ArrayLike = 0.0
    outliers: int = 0
    kept_rows_: Integers
    _guarantee: Guarantee | None

    @abstractmethod
    def _cones(
        self, settings: dict[str, Any], features: int, outputs: int, rounding: Rounding
    ) -> tuple[Metric | SlopeRanges, Floats]:
        """Their shape, and each output's constant."""

    def predict_bounds(
        self, X: ArrayLike, radius: ArrayLike | None = None
    ) -> tuple[Floats, Floats]:
        """The lower and upper bounds of Remark 2, each shaped like a prediction.

        If the constants are true, they contain the noise-free target at every point of the boxes
        X ± `radius`, which is a number, or one for each feature, or a row for each query. Data can
        refute the constants, which raises `RefutedConstants`, but can never confirm them.
        """
        fit = self._fitted()
        guarantee = self._checked_guarantee(fit)
        envelopes, queries = self._prepare(fit, X)
        if hasattr(radius, "axes"):
            refuse_other_order(getattr(self, "feature_names_in_", ()), radius=radius)
        radii = None if radius is None else box_radius(radius, queries)
        lower, upper = guarantee.bounds(envelopes, queries, radii, fit.threads)
        return (lower, upper) if fit.output_shape else (lower.ravel(), upper.ravel())

    def compact(self) -> Self:
        """A copy with the same predictions and bounds, from only the samples that those need.

        Its `kept_rows_` are their numbers in this model. It can go on learning, but cannot `remove`
        rows or change its parameters. Refuted constants are raised, or the proof could be lost.
        """
        fit = self._fitted()
        if self._refutation is not None:
            self._checked_guarantee(fit)
        small, kept = copy(self), fit.envelopes.needed_rows()
        small._delete(fit, np.delete(np.arange(len(fit.envelopes)), kept))
        small.kept_rows_ = kept
        return small

    def _checked_guarantee(self, fit: Fit) -> Guarantee:
        if self._refutation is None:
            raise ValueError("Bounds need a noise_bound. Give one, or 0 for exact data, and refit.")
        self._refutation.check(fit.rounding)
        self._guarantee = self._guarantee or Guarantee(fit.envelopes, fit.rounding)
        return self._guarantee

    def _empty_envelopes(
        self, settings: dict[str, Any], features: int, noise: NoiseRange, rounding: Rounding
    ) -> Envelopes:
        metric, lipschitz = self._cones(settings, features, len(noise.width), rounding)
        name = "input_noise_bound"
        input_noise = one_for_each(settings[name], name, features, "features")
        if metric.function is not None and input_noise.any():
            raise ValueError("input_noise_bound needs a norm, and cannot be given with metric.")
        outliers = whole_number(settings["outliers"], "outliers", 0)
        if outliers > MOST_OUTLIERS:
            raise ValueError(f"outliers={outliers} is beyond the limit of {MOST_OUTLIERS:,}.")
        return Envelopes(metric, lipschitz, noise, input_noise, outliers)

    def _start(self, fit: Fit) -> None:
        if (samples := len(fit.envelopes)) <= (outliers := fit.envelopes.outliers):
            raise ValueError(
                f"outliers={outliers} needs at least {outliers + 1:,} samples, and not {samples:,}."
            )
        has_bounds = fit.settings["noise_bound"] is not None
        self._refutation = Refutation(fit.envelopes) if has_bounds else None
        self._guarantee = None  # made on demand: it would add half to the time of a small fit
