"""Lipschitz interpolation where neither the constant nor the noise bound is known."""

from collections.abc import Mapping
from copy import copy
from functools import cached_property
from typing import Any, Literal, Self, get_args

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from liplearn.arrays import Booleans, Floats, Integers, refuse_masked
from liplearn.envelopes.envelopes import Envelopes
from liplearn.estimators.calibration import (
    ROUNDING,
    conformal_radius,
    errors_drift,
    root_mean_square,
)
from liplearn.estimators.folds import FOLDS, deal_in_blocks, number_settings
from liplearn.estimators.interpolator import LipschitzInterpolator
from liplearn.estimators.remoteness import Remoteness, usual_distance
from liplearn.estimators.replicates import Replicates, Settings
from liplearn.estimators.scale_search import constant_and_scale
from liplearn.estimators.scoring import UnmaskedScore
from liplearn.estimators.trend import fit_linear
from liplearn.estimators.validation import Structure, Validation

STRUCTURES: tuple[Structure, ...] = get_args(Structure)
# A slip's error is this many times any other, and without it the others fall to this share.
SLIP, SLIP_GAIN = 3, 0.8


class TunedInterpolator(UnmaskedScore, BaseEstimator):  # type: ignore[misc]
    """The interpolator of Definition 1, with its scales and a linear trend from cross-validation.

    The scales minimise held-out error. They bound no slope of the target, so there are no
    worst-case bounds, only the calibrated interval of `predict_interval`.

    Parameters
    ----------
    structure : "interpolation", "linear + interpolation", "linear", or "auto" for the best of them
    p, alpha : the distance is ``‖scale_ · (x − s)‖_p ** alpha``
    time_series : the rows are in order of time, so hold out blocks and calibrate on later ones
    random_state : deals the settings to the folds, unless they are a time series
    n_jobs : threads for `predict`

    Attributes
    ----------
    structure_, validation_rmse_ : the model that predicts, and its error at new inputs
    coef_, intercept_ : the trend, which is 0 for plain interpolation
    interpolator_ : the `LipschitzInterpolator` of what the trend leaves, unused if "linear"
    lipschitz_, scale_ : its constant, and its factor for each feature
    residuals_ : the sorted absolute errors at new inputs, one for each held-out setting
    replicates_ : the settings that were measured more than once and the errors there, or None
    usual_distance_ : from a held-out sample to the others. A far remoter query errs more.
    drifts_ : whether the errors of a time series drift, so that no coverage can be promised
    wild_rows_ : the rows, from 0, that are far from all others and were not fitted

    >>> X = np.random.default_rng(0).random((500, 2))
    >>> model = TunedInterpolator().fit(X, np.sin(6 * X[:, 0]))
    >>> bool(model.scale_[0] > 10 * model.scale_[1])
    True
    """

    residuals_: Floats
    replicates_: Replicates | None

    def __init__(
        self,
        *,
        structure: Structure | Literal["auto"] = "auto",
        p: float = 1.0,
        alpha: float = 1.0,
        time_series: bool = False,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.structure, self.p, self.alpha = structure, p, alpha
        self.time_series, self.random_state, self.n_jobs = time_series, random_state, n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """X has the shape (samples, features), and y the shape (samples,)."""
        refuse_masked(X, y)
        if self.structure not in ("auto", *STRUCTURES):
            raise ValueError(f"structure must be 'auto' or in {STRUCTURES}: {self.structure!r}.")
        self._interpolator(0, None).fit([[0]], [0])  # refuses a bad parameter before the search
        points, y = validate_data(self, X, y, dtype=float, y_numeric=True, ensure_min_samples=2)
        values = np.asarray(y, dtype=float)

        labels = np.arange(len(values)) if self.time_series else number_settings(points.T)
        validation = self._validation(points, values, labels)
        is_wild = validation.wild_rows()
        errors, worst = self._tune(points, values, labels, ~is_wild)
        is_suspect = labels == worst
        if _one_dominates(errors) and not validation.is_a_peak(int(is_suspect.argmax())):
            # A slip within the range of its column shows only once the scales are known.
            trial = copy(self)
            others = trial._tune(points, values, labels, ~is_wild & ~is_suspect)[0]
            missed = np.abs(trial._predict(points[is_suspect]) - values[is_suspect]).mean()
            before, after = root_mean_square(errors[:-1]), root_mean_square(others)
            if missed > SLIP * others[-1] and after < SLIP_GAIN * before:
                self.__dict__.update(trial.__dict__)
                is_wild |= is_suspect
        self.wild_rows_ = np.flatnonzero(is_wild)
        if is_wild.any():  # new rows may be as wild
            missed = np.abs(self._predict(points[is_wild]) - values[is_wild])
            self.residuals_ = np.sort(np.r_[self.residuals_, missed])
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """The prediction at each row of X."""
        return self._predict(self._points(X))

    def predict_interval(self, X: ArrayLike, coverage: float = 0.9) -> tuple[Floats, Floats]:
        """A cross-conformal interval for new measurements, noise included.

        It is calibrated, not guaranteed, and on errors of each query's kind: at a replicated
        setting, remote from all samples, or at any other input. It is infinite where the
        rows are too few for the coverage, or their errors drift.
        """
        predicted, radii = self.predict(X), self.interval_radii(X, coverage)
        return predicted - radii, predicted + radii

    def interval_radii(self, X: ArrayLike, coverage: float = 0.9) -> Floats:
        """Half the width of `predict_interval` at each row of X."""
        points = self._points(X)
        radii = np.full(len(points), self.interval_radius(coverage))
        for queries, errors in self._remoteness.errors(points):
            radii[queries] = np.maximum(radii[queries], conformal_radius(errors, coverage))
        seen = self.replicates_
        if seen and (radius := conformal_radius(seen.errors, coverage)) < np.inf:
            radii[seen.find(points)[0]] = radius
        return radii

    def interval_radius(self, coverage: float = 0.9) -> float:
        """Half the width of `predict_interval` at a new input that is like the fitted ones."""
        check_is_fitted(self)
        return conformal_radius(self.residuals_[: 0 if self.drifts_ else None], coverage)

    def expected_rmse(self, X: ArrayLike) -> float:
        """At these new inputs: `validation_rmse_`, or more if they are remote from the samples."""
        points = self._points(X)
        sizes = np.full(len(points), self.validation_rmse_)
        for queries, errors in self._remoteness.errors(points):
            sizes[queries] = np.maximum(sizes[queries], root_mean_square(errors))
        return root_mean_square(sizes)

    def is_outside(self, X: ArrayLike) -> Booleans:
        """Whether a feature of each row lies outside its fitted range, where no error is known."""
        points, (low, high) = self._points(X), self.range_
        return np.asarray(((points < low) | (points > high)).any(axis=1))

    @cached_property
    def _remoteness(self) -> Remoteness:
        return Remoteness(self._envelopes(), self.structure_, self.coef_, self.usual_distance_)

    def __getstate__(self) -> dict[str, Any]:
        return {k: value for k, value in super().__getstate__().items() if k != "_remoteness"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state if "structure" in state else _from_release_0_1(state))

    def _tune(self, X: Floats, y: Floats, labels: Integers, kept: Booleans) -> tuple[Floats, int]:
        """Returns the sorted sizes of the held-out errors, and the label of the worst setting."""
        settings = Settings(X[kept], y[kept], labels[kept])
        validation = self._validation(settings.X, settings.means, np.arange(len(settings.means)))
        structures = STRUCTURES if self.structure == "auto" else (self.structure,)
        tuned = {structure: validation.tune(structure) for structure in structures}
        errors = {s: (settings.rmse(h), settings.sorted_errors(h)) for s, (_, h) in tuned.items()}
        self.structure_ = best = best_structure(errors, validation.y_unit)
        (self.validation_rmse_, residuals), (slopes, held_out) = errors[best], tuned[best]
        lipschitz, scale = constant_and_scale(slopes, self.alpha)
        self.lipschitz_, self.scale_ = lipschitz * validation.y_unit, scale / validation.x_unit
        self._fit_model(settings.X, settings.means)

        self.residuals_ = np.maximum(residuals, ROUNDING * validation.y_unit)
        in_order = held_out.errors[np.argsort(held_out.rows)]
        self.drifts_ = bool(self.time_series) and errors_drift(in_order, validation.y_unit)
        self.usual_distance_ = usual_distance(self._envelopes())
        self.__dict__.pop("_remoteness", None)
        self.replicates_, seen = None, settings.replicates()
        if seen and root_mean_square(seen.errors) > self.validation_rmse_:
            # The model smooths the noise better than each setting's own mean does.
            seen = Replicates(seen.settings, self._predict(seen.settings), self.residuals_)
        self.replicates_ = seen
        sizes = np.abs(held_out.errors)
        return np.sort(sizes), settings.labels[held_out.rows[sizes.argmax()]] if len(sizes) else -1

    def _fit_model(self, X: Floats, y: Floats) -> None:
        self.range_ = np.array([X.min(axis=0), X.max(axis=0)])
        self.coef_, self.intercept_ = np.zeros(X.shape[1]), 0.0
        if self.structure_ != "interpolation":
            self.coef_, self.intercept_ = fit_linear(X, y)
            y = y - X @ self.coef_ - self.intercept_
        if self.structure_ == "linear":
            self.scale_ = np.abs(self.coef_)
        self.interpolator_ = self._interpolator(self.lipschitz_, self.scale_).fit(X, y)

    def _envelopes(self) -> Envelopes:
        return self.interpolator_._fitted().envelopes

    def _interpolator(self, lipschitz: float, scale: Floats | None) -> LipschitzInterpolator:
        return LipschitzInterpolator(
            lipschitz, p=self.p, alpha=self.alpha, scale=scale, n_jobs=self.n_jobs
        )

    def _validation(self, X: Floats, y: Floats, setting_of_row: Integers) -> Validation:
        if self.time_series:
            folds = deal_in_blocks(len(y))
        else:
            order = check_random_state(self.random_state).permutation(setting_of_row.max() + 1)
            folds = order[setting_of_row] % FOLDS
        return Validation(X, y, folds, self.time_series, self.p, self.alpha)

    def _points(self, X: Any) -> Floats:
        if not hasattr(self, "interpolator_"):
            check_is_fitted(self)
        # scikit-learn's checks cost far more than a step of a free run.
        is_plain = type(X) is np.ndarray and X.dtype == float and X.shape[1:] == self.coef_.shape
        if not is_plain or hasattr(self, "feature_names_in_"):
            refuse_masked(X)
            X = validate_data(self, X, reset=False, dtype=float)
        points: Floats = X
        return points

    def _predict(self, points: Floats) -> Floats:
        predicted = self.interpolator_.predict(points)  # which also refuses what is not finite
        if self.structure_ == "linear":
            predicted[:] = 0
        if self.structure_ != "interpolation":
            predicted += points @ self.coef_ + self.intercept_
        if self.replicates_:
            is_seen, at = self.replicates_.find(points)
            predicted[is_seen] = self.replicates_.predictions[at[is_seen]]
        return predicted


def best_structure(errors: Mapping[Structure, tuple[float, Floats]], deviation: float) -> Structure:
    """From each one's validation RMSE and sorted errors. The simplest wins among exact ones.

    A sharp peak, which none predicts, must not hand the choice to one that is poor everywhere.
    """
    rounding = ROUNDING * deviation
    median = {s: max(conformal_radius(sizes, 0.5), rounding) for s, (_, sizes) in errors.items()}
    sound = [s for s in STRUCTURES if s in errors and median[s] <= 5 * min(median.values())]
    return min(sound, key=lambda structure: max(errors[structure][0], rounding))


def _one_dominates(sorted_errors: Floats) -> bool:
    """Whether the largest of many errors makes over a fifth of their sum of squares."""
    count = len(sorted_errors)
    return count >= 30 and sorted_errors[-1] > root_mean_square(sorted_errors) * np.sqrt(count / 5)


def _from_release_0_1(state: dict[str, Any]) -> dict[str, Any]:
    """A pickle of that release has plain interpolation, and one interval for all queries."""
    state = state | {"structure": "interpolation"}
    if interpolator := state.get("interpolator_"):
        vars(interpolator).pop("feature_names_in_", None)
        X = interpolator._fitted().envelopes.samples()[0]
        state |= {
            "structure_": "interpolation",
            "validation_rmse_": root_mean_square(state["residuals_"]),
            "coef_": np.zeros(X.shape[1]),
            "intercept_": 0.0,
            "range_": np.array([X.min(axis=0), X.max(axis=0)]),
            "replicates_": None,
            "usual_distance_": np.inf,
            "drifts_": False,
            "wild_rows_": np.zeros(0, np.int64),
        }
    return state
