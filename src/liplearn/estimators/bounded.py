"""A tuned model that also holds known constants, as `liplearn fit --save` stores it."""

from typing import Any, Literal, Self

from numpy.typing import ArrayLike
from sklearn.base import clone

from liplearn.arrays import Floats
from liplearn.estimators.interpolator import LipschitzInterpolator
from liplearn.estimators.tuned import TunedInterpolator
from liplearn.estimators.validation import Structure


class TunedWithBounds(TunedInterpolator):
    """Predicts as `TunedInterpolator` does, and takes worst-case bounds from `bounds`.

    The two are independent, so a prediction may lie outside the bounds.

    Parameters
    ----------
    bounds : a `LipschitzInterpolator` with the known constants. `bounds_` is its fit to all rows.
    """

    bounds_: LipschitzInterpolator

    def __init__(
        self,
        bounds: LipschitzInterpolator,
        *,
        structure: Structure | Literal["auto"] = "auto",
        p: float = 1.0,
        alpha: float = 1.0,
        time_series: bool = False,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.bounds, self.structure, self.p, self.alpha = bounds, structure, p, alpha
        self.time_series, self.random_state, self.n_jobs = time_series, random_state, n_jobs

    @classmethod
    def from_fitted(cls, tuned: TunedInterpolator, bounds: LipschitzInterpolator) -> Self:
        model = cls(clone(bounds))
        model.__dict__.update(vars(tuned), bounds_=bounds)
        return model

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        bounds = clone(self.bounds).fit(X, y)
        vars(bounds).pop("feature_names_in_", None)  # `_points` checks the names
        super().fit(X, y).bounds_ = bounds
        return self

    def predict_bounds(
        self, X: ArrayLike, radius: ArrayLike | None = None
    ) -> tuple[Floats, Floats]:
        """Those of Remark 2. Raises `RefutedConstants` if the data refute the constants."""
        points = self._points(X)
        return self.bounds_.predict_bounds(points, radius)
