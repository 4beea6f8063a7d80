"""Lipschitz interpolation where neither the constant nor the noise bound is known."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from liplearn.arrays import Booleans, Floats, Integers
from liplearn.estimators.interpolator import LipschitzInterpolator
from liplearn.estimators.parameters import empty_index
from liplearn.estimators.scale_search import Fold, ScaleSearch

FOLDS = 10
SHORTEST_BLOCK = 200
# More rows than these would cost time and hardly move the scales or a quantile.
SEARCH_SAMPLES = 100_000
SEARCH_ROWS = 4_000
CALIBRATION_ROWS = 10_000
# With fewer, the scales fit the held-out rows well enough to make their errors look small.
ROWS_PER_SCALE = 50


class TunedInterpolator(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """The interpolator of Definition 1, with a scale for each feature from cross-validation.

    The scales minimise held-out error. They bound no slope of the target, so there are no
    worst-case bounds, only the calibrated interval of `predict_interval`.

    Parameters
    ----------
    p, alpha : the distance is ``‖scale_ · (x − s)‖_p ** alpha``
    time_series : hold out blocks of consecutive rows, since neighbours in time are alike
    random_state : deals the rows to the folds, unless they are a time series
    n_jobs : threads for `predict`

    Attributes
    ----------
    scale_ : shape (features,)
    lipschitz_ : the factor on the distance
    residuals_ : the sorted absolute errors on held-out rows
    interpolator_ : the `LipschitzInterpolator` that predicts

    >>> X = np.random.default_rng(0).random((500, 2))
    >>> model = TunedInterpolator().fit(X, np.sin(6 * X[:, 0]))
    >>> bool(model.scale_[0] > 10 * model.scale_[1])
    True
    """

    def __init__(
        self,
        *,
        p: float = 1.0,
        alpha: float = 1.0,
        time_series: bool = False,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.p = p
        self.alpha = alpha
        self.time_series = time_series
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """X has the shape (samples, features), and y the shape (samples,)."""
        points, y = validate_data(self, X, y, dtype=float, y_numeric=True, ensure_min_samples=2)
        empty_index(1, 1, self.p, self.alpha)  # refuses a bad p or alpha before the search
        y = np.asarray(y, dtype=float)
        x_spread, y_spread = _spread(points), _spread(y)
        search = ScaleSearch(
            (points - points[0]) / x_spread, (y - y.mean()) / y_spread, self.p, self.alpha
        )
        fold_of_row = self._deal(len(y))
        slopes = search.best_slopes(_folds(fold_of_row, SEARCH_ROWS, SEARCH_SAMPLES))

        # Taken from the other end, so that a large table calibrates on rows that tuned nothing.
        folds = _folds(FOLDS - 1 - fold_of_row, CALIBRATION_ROWS, len(y))
        has_rows_to_spare = len(y) >= ROWS_PER_SCALE * len(slopes)
        errors = search.errors(slopes, folds) if has_rows_to_spare else search.untuned_errors(folds)

        self.residuals_ = np.sort(np.abs(errors)) * y_spread
        lipschitz, scale = search.constant_and_scale(slopes)
        self.lipschitz_, self.scale_ = lipschitz * float(y_spread), scale / x_spread
        self.interpolator_ = LipschitzInterpolator(
            self.lipschitz_, p=self.p, alpha=self.alpha, scale=self.scale_, n_jobs=self.n_jobs
        ).fit(X, y)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """The prediction at each row of X."""
        # scikit-learn's checks cost far more than a step of a free run.
        if not hasattr(self, "interpolator_"):
            check_is_fitted(self)
        if isinstance(X, np.ndarray) and X.ndim == 2 and X.shape[1] != self.n_features_in_:
            validate_data(self, X, reset=False)
        return self.interpolator_.predict(X)

    def predict_interval(self, X: ArrayLike, coverage: float = 0.9) -> tuple[Floats, Floats]:
        """A cross-conformal interval for new measurements, noise included.

        It is calibrated, not guaranteed: it covers about that share of new rows that are drawn
        like the fitted ones. With too few rows for the coverage asked, it is infinite.
        """
        predicted, radius = self.predict(X), self.interval_radius(coverage)
        return predicted - radius, predicted + radius

    def interval_radius(self, coverage: float = 0.9) -> float:
        """Half the width of `predict_interval`, which is the same at every point."""
        check_is_fitted(self)
        if not 0 < coverage < 1:
            raise ValueError(f"coverage must lie between 0 and 1, not {coverage!r}.")
        rank = int(np.ceil(round(coverage * (len(self.residuals_) + 1), 9)))
        return float(np.append(self.residuals_, np.inf)[max(rank, 1) - 1])

    def _deal(self, rows: int) -> Integers:
        if not self.time_series:
            return np.asarray(check_random_state(self.random_state).permutation(rows) % FOLDS)
        # Several blocks a fold, where the series is long, let each fold see all of its regimes.
        blocks = FOLDS * np.clip(rows // (FOLDS * SHORTEST_BLOCK), 1, 10)
        return np.asarray(np.arange(rows) * blocks // rows % FOLDS)


def _spread(values: Floats) -> Floats:
    """The standard deviation, taken in units of the range so that no square overflows, or 1."""
    extent = np.ptp(values, axis=0)
    unit = np.where(extent > 0, extent, 1.0)
    return np.where(extent > 0, np.std(values / unit, axis=0) * unit, 1.0)


def _folds(fold_of_row: Integers, rows: int, samples: int) -> list[Fold]:
    """The first folds that hold out about `rows` rows, each fitted to at most `samples`."""
    count = int(np.clip(round(FOLDS * rows / len(fold_of_row)), 1, FOLDS))
    return [
        Fold(_thin(fold_of_row != fold, samples), _thin(fold_of_row == fold, rows))
        for fold in np.unique(fold_of_row)[:count]
    ]


def _thin(is_member: Booleans, limit: int) -> Integers:
    members = np.flatnonzero(is_member)
    count = min(limit, len(members))
    return members[np.arange(count) * len(members) // count]
