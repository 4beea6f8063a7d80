"""What the interpolators share: checking data, keeping samples, and predicting from them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from operator import is_
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import Tags, check_array, check_X_y
from sklearn.utils.validation import check_is_fitted, validate_data

from liplearn.arrays import Floats
from liplearn.estimators.parameters import empty_index, noise_range, refuse_masked, thread_count
from liplearn.kernels.index import Index
from liplearn.kernels.scan import Metric

FLOAT64 = np.dtype(np.float64)
# Pruning costs one query a sample, and saves nothing on data without noise.
QUERIES_PER_SAMPLE_TO_PRUNE = 16


@dataclass(slots=True)
class Fit:
    """What a fit made of the parameters and the data."""

    index: Index
    parameters: tuple[object, ...]
    output_shape: tuple[int, ...]
    noise: Floats | None  # least and greatest, with shape (2, outputs)
    bias: Floats | None  # the middle of a noise range that is not symmetric
    threads: int
    precision: float  # of the coarsest floats that were given


class EnvelopeRegressor(RegressorMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """Predicts the midpoint of the ceiling and the floor. A subclass supplies the constants."""

    noise_bound: ArrayLike | None
    p: float
    alpha: float
    scale: ArrayLike | None
    metric: Metric | None
    n_jobs: int | None
    _fit: Fit | None = None

    @abstractmethod
    def _own_parameter(self) -> object:
        """The parameter that the subclass adds."""

    @abstractmethod
    def _start(self, fit: Fit, outputs: int) -> None:
        """Set up the constants for a new fit, or raise and change nothing."""

    @abstractmethod
    def _constants(self) -> Floats:
        """The constant of each output, for the samples so far."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from X of shape (samples, features) and y of (samples,) or (samples, outputs)."""
        points, values, precision = _check_samples(self, X, y)
        self._refit(points, values, precision)
        if _is_plain(X):  # on a thousand samples, scikit-learn's way takes a quarter of the fit
            self.n_features_in_ = points.shape[1]
            self.__dict__.pop("feature_names_in_", None)
        else:
            validate_data(self, X, skip_check_array=True)
        return self

    def partial_fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Add samples. The result is that of one `fit` on all the samples so far."""
        fit = self._fit
        if fit is None:
            return self.fit(X, y)
        points, values, precision = _check_samples(self, X, y)
        if not self._fits_unnamed(X):
            validate_data(self, X, reset=False, skip_check_array=True)
        values = values.reshape(len(values), -1)
        if values.shape[1:] != (fit.output_shape or (1,)):
            raise ValueError(
                f"y has {values.shape[1]} outputs, but the model has {len(self._constants())}."
            )
        precision = max(precision, fit.precision)

        if all(map(is_, fit.parameters, self._parameters())):
            fit.index.extend(points, values)
            fit.precision = precision
        else:
            old_points, old_values = fit.index.samples()
            values = np.vstack([old_values, values]).reshape(-1, *fit.output_shape)
            self._refit(np.vstack([old_points, points]), values, precision)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """The prediction at each row of X, shaped like y."""
        fit = self._fitted()
        envelopes = self._envelopes(fit, X)
        prediction = envelopes[0] + envelopes[1]
        prediction *= 0.5
        if fit.bias is not None:
            prediction -= fit.bias
        result: Floats = prediction if fit.output_shape else prediction[:, 0]
        return result

    @property
    def lipschitz_(self) -> float | Floats:
        """The constant in use: a number, or one for each column of y."""
        shape = self._fitted().output_shape
        return self._constants().copy() if shape else float(self._constants()[0])

    def __sklearn_is_fitted__(self) -> bool:
        return self._fit is not None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def _parameters(self) -> tuple[object, ...]:
        shared = self.noise_bound, self.p, self.alpha, self.scale, self.metric, self.n_jobs
        return self._own_parameter(), *shared

    def _refit(self, points: Floats, values: Floats, precision: float) -> None:
        columns = values.reshape(len(values), -1)
        features, outputs = points.shape[1], columns.shape[1]
        noise = None if self.noise_bound is None else noise_range(self.noise_bound, outputs)
        fit = Fit(
            index=empty_index(features, outputs, self.p, self.alpha, self.scale, self.metric),
            parameters=self._parameters(),
            output_shape=values.shape[1:],
            noise=noise,
            bias=noise.mean(axis=0) if noise is not None and noise.sum(axis=0).any() else None,
            threads=thread_count(self.n_jobs),
            precision=precision,
        )
        fit.index.extend(points, columns)
        self._start(fit, outputs)
        self._fit = fit

    def _fitted(self) -> Fit:
        if self._fit is None:
            check_is_fitted(self)
        assert self._fit is not None
        return self._fit

    def _fits_unnamed(self, X: Any) -> bool:
        """Whether X needs none of scikit-learn's checks, which cost far more than a query."""
        return (
            type(X) is np.ndarray
            and X.dtype.kind in "fiu"
            and X.size > 0
            and X.shape[1:] == (self.n_features_in_,)
            and "feature_names_in_" not in self.__dict__
        )

    def _envelopes(self, fit: Fit, X: Any) -> Floats:
        if type(X) is list:
            X = np.array(X)
        if not self._fits_unnamed(X):
            refuse_masked(X)
            X = validate_data(self, X, reset=False, dtype=np.float64)
        index, constants = fit.index, self._constants()
        if len(X) > 1000 and len(X) > QUERIES_PER_SAMPLE_TO_PRUNE * len(index):
            index = index.pruned(constants)
        return index.envelopes(np.ascontiguousarray(X, FLOAT64), constants, 0.0, fit.threads)


def _is_plain(array: Any) -> bool:
    return type(array) is np.ndarray and array.dtype == FLOAT64 and array.size > 0


def _check_samples(estimator: BaseEstimator, X: Any, y: Any) -> tuple[Floats, Floats, float]:
    """X and y as contiguous float64, and the precision that they came in."""
    precision = 2.0**-52
    if not (
        _is_plain(X) and _is_plain(y) and X.ndim == 2 and y.ndim < 3 and y.shape[:1] == X.shape[:1]
    ):
        refuse_masked(X, y)
        floats = [np.float64, np.float32, np.float16]
        X, y = check_X_y(X, y, dtype=floats, multi_output=True, estimator=estimator)
        y = check_array(y, dtype=floats, ensure_2d=False, input_name="y")
        precision = float(max(np.finfo(X.dtype).eps, np.finfo(y.dtype).eps))
    return np.ascontiguousarray(X, FLOAT64), np.ascontiguousarray(y, FLOAT64), precision
