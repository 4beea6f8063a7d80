"""Any regressor, held inside guaranteed bounds."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin, clone
from sklearn.utils.validation import check_is_fitted

from liplearn.arrays import Floats


class ClippedRegressor(MultiOutputMixin, RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """A regressor's predictions, clipped to the bounds of an interpolator on the same data.

    Where the bounds hold, clipping can only move a prediction towards the target. So the error is
    at most the regressor's, and at most the width of the bounds.

    Parameters
    ----------
    regressor : scikit-learn regressor
    bounds : LipschitzInterpolator or SlopeInterpolator
        It needs a `noise_bound`. Both are cloned, and fitted as `regressor_` and `bounds_`.

    Examples
    --------
    >>> from sklearn.dummy import DummyRegressor
    >>> from liplearn import LipschitzInterpolator
    >>> bounds = LipschitzInterpolator(1.0, noise_bound=0.25)
    >>> ClippedRegressor(DummyRegressor(), bounds).fit([[0], [2]], [0, 2]).predict([[0], [1]])
    array([0.25, 1.  ])
    """

    def __init__(self, regressor: Any, bounds: Any) -> None:
        self.regressor, self.bounds = regressor, bounds

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Raises `RefutedConstants` if the data refute the bounds' constants."""
        if not hasattr(self.bounds, "predict_bounds"):
            raise ValueError(
                f"bounds must be an interpolator with predict_bounds, but is {self.bounds!r}."
            )
        bounds = clone(self.bounds).fit(X, y)
        bounds.predict_bounds(X.iloc[:1] if hasattr(X, "iloc") else np.asarray(X)[:1])
        self.regressor_, self.bounds_ = clone(self.regressor).fit(X, y), bounds
        return self

    def predict(self, X: ArrayLike) -> Floats:
        lower, upper = self.predict_bounds(X)
        # Some regressors drop the axis of a single output.
        predictions: Floats = np.reshape(self.regressor_.predict(X), lower.shape)
        return np.clip(predictions, lower, upper)

    def predict_bounds(self, X: ArrayLike, **options: Any) -> tuple[Floats, Floats]:
        """Those of `bounds_`."""
        check_is_fitted(self)
        lower, upper = self.bounds_.predict_bounds(X, **options)
        return lower, upper

    @property
    def n_features_in_(self) -> int:
        return int(self.bounds_.n_features_in_)

    @property
    def feature_names_in_(self) -> Any:
        return self.bounds_.feature_names_in_
