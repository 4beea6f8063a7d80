"""What the interpolators share: checking data, keeping samples, and predicting from them."""

import warnings
from abc import ABC, abstractmethod
from copy import deepcopy
from dataclasses import dataclass
from numbers import Real
from operator import is_
from typing import Any, ClassVar, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from liplearn.arrays import Floats, Integers, refuse_masked
from liplearn.envelopes.envelopes import Envelopes
from liplearn.envelopes.guarantee import Guarantee
from liplearn.envelopes.noise_range import NoiseRange
from liplearn.envelopes.optimum import Objective, Optimum, maximise
from liplearn.envelopes.rounding import Rounding
from liplearn.estimators.parameters import (
    box,
    noise_range,
    output_number,
    refuse_other_order,
    row_numbers,
    thread_count,
    whole_number,
)
from liplearn.estimators.samples import COARSEST_LAST, FLOAT64, check_samples, is_plain
from liplearn.estimators.scoring import UnmaskedScore

# Pruning costs one query a sample, and saves nothing on data without noise.
QUERIES_PER_SAMPLE_TO_PRUNE = 16

type Quantity = Literal["prediction", "upper", "lower"]
WEIGHTS = {"prediction": np.full(2, 0.5), "upper": np.eye(2)[0], "lower": np.eye(2)[1]}


@dataclass
class Fit:
    """What a fit made of the parameters and the data."""

    envelopes: Envelopes
    rounding: Rounding
    parameters: tuple[Any, ...]  # the very objects, to tell when one is replaced
    settings: dict[str, Any]  # their values, safe from the caller's later changes
    output_shape: tuple[int, ...]
    threads: int


class EnvelopeRegressor(UnmaskedScore, BaseEstimator, ABC):  # type: ignore[misc]
    """Predicts the midpoint of the ceiling and the floor. A subclass supplies the constants."""

    _PARAMETERS: ClassVar[tuple[str, ...]]
    _fit: Fit | None = None

    @abstractmethod
    def _empty_envelopes(
        self, settings: dict[str, Any], features: int, noise: NoiseRange, rounding: Rounding
    ) -> Envelopes:
        """With the constants that the settings give, for as many outputs as `noise` has."""

    @abstractmethod
    def _start(self, fit: Fit) -> None:
        """Take up a new fit, or raise and change nothing."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from X of shape (samples, features) and y of (samples,) or (samples, outputs)."""
        points, values, coarse = check_samples(self, X, y)
        if hasattr(X, "columns"):
            refuse_other_order(X.columns, **self.get_params(deep=False))
        self._refit(points, values, Rounding(coarse))
        self.__dict__.pop("kept_rows_", None)
        if is_plain(X):  # on a thousand samples, scikit-learn's way takes a quarter of the fit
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
        points, values, coarse = check_samples(self, X, y)
        if not self._fits_unnamed(X):
            validate_data(self, X, reset=False, skip_check_array=True)
        values = values.reshape(len(values), -1)
        if values.shape[1] != (outputs := len(fit.envelopes.lipschitz)):
            raise ValueError(f"y has {values.shape[1]} outputs, but the model has {outputs}.")
        rounding = fit.rounding.with_run(len(fit.envelopes), coarse)
        columns = self.n_features_in_ + outputs

        is_unchanged = self._has_parameters_of(fit)
        if not is_unchanged:
            self._refuse_if_compacted("take up new parameters")
        if is_unchanged and (
            rounding is fit.rounding
            or np.array_equal(rounding.coarsest(columns), fit.rounding.coarsest(columns))
        ):
            fit.envelopes.extend(points, values)
            fit.rounding = rounding
        else:
            X, y = map(np.vstack, zip(fit.envelopes.samples(), [points, values], strict=True))
            self._refit(
                X, y.reshape(-1, *fit.output_shape), rounding, fit if is_unchanged else None
            )
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """The prediction at each row of X, shaped like y."""
        fit = self._fitted()
        envelopes, queries = self._prepare(fit, X)
        prediction = envelopes.predict(queries, fit.threads)
        return prediction if fit.output_shape else prediction[:, 0]

    def predict_gradient(self, X: ArrayLike) -> Floats:
        """The prediction's, with shape (queries, features) or (queries, outputs, features).

        At a kink, it is that of one of the pieces that meet there, or a value between theirs.
        """
        fit = self._fitted()
        envelopes, queries = self._prepare(fit, X)
        gradients = envelopes.gradients(queries)
        return gradients if fit.output_shape else gradients[:, 0]

    def maximize(
        self,
        low: ArrayLike,
        high: ArrayLike,
        of: Quantity = "prediction",
        tolerance: float = 1e-3,
        *,
        output: int | None = None,
        max_cells: int | None = None,
    ) -> Optimum:
        """The maximum on a box of the prediction, or of the "upper" or "lower" bound.

        It lies between `value`, attained at `x`, and `bound`. Those are within `tolerance`, unless
        the search warns that it has used up `max_cells`, which by default take a few seconds.
        `output` picks a column of y, if there are several.
        """
        return self._optimum(1, low, high, of, tolerance, output, max_cells)

    def minimize(
        self,
        low: ArrayLike,
        high: ArrayLike,
        of: Quantity = "prediction",
        tolerance: float = 1e-3,
        *,
        output: int | None = None,
        max_cells: int | None = None,
    ) -> Optimum:
        """Like `maximize`. The minimum lies between `bound` and `value`."""
        return self._optimum(-1, low, high, of, tolerance, output, max_cells)

    def remove(self, rows: ArrayLike) -> Self:
        """Forget these samples, counted from 0 in the order of their arrival. The rest move up."""
        fit = self._fitted()
        self._refuse_if_compacted("remove rows")
        self._delete(fit, row_numbers(rows, len(fit.envelopes)))
        return self

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if self._fit is not None and "index" in vars(self._fit):
            self._refit_release_0_1(**vars(self._fit))

    def __sklearn_is_fitted__(self) -> bool:
        return self._fit is not None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def _delete(self, fit: Fit, rows: Integers) -> None:
        if len(rows) == len(fit.envelopes):
            raise ValueError("A model needs a sample, so not all rows can be removed.")
        X, y = (np.delete(table, rows, axis=0) for table in fit.envelopes.samples())
        self._refit(X, y.reshape(-1, *fit.output_shape), fit.rounding.without(rows), fit)

    def _refuse_if_compacted(self, action: str) -> None:
        if "kept_rows_" in self.__dict__:
            raise ValueError(
                f"A compacted model cannot {action}, since it might then need samples that it has "
                "dropped. Change the whole model, and compact that."
            )

    def _checked_guarantee(self, fit: Fit) -> Guarantee:
        raise ValueError(f"{type(self).__name__} has no bounds, and only a prediction.")

    def _optimum(
        self,
        sign: int,
        low: ArrayLike,
        high: ArrayLike,
        of: Quantity,
        tolerance: float,
        output: int | None,
        max_cells: int | None,
    ) -> Optimum:
        fit = self._fitted()
        envelopes = self._current(fit)
        refuse_other_order(getattr(self, "feature_names_in_", ()), low=low, high=high)
        if not isinstance(of, str) or of not in WEIGHTS:
            raise ValueError(f'of must be "prediction", "upper" or "lower", but is {of!r}.')
        if not (isinstance(tolerance, Real) and tolerance > 0):
            raise ValueError(f"tolerance must be a number above 0, but is {tolerance!r}.")
        column = output_number(output, len(envelopes.lipschitz))
        budget = None if max_cells is None else whole_number(max_cells, "max_cells", 1)
        corners = box(low, high, self.n_features_in_)

        guarantee = None if of == "prediction" else self._checked_guarantee(fit)
        objective = Objective(envelopes, column, sign * WEIGHTS[of], guarantee)
        x, gap = maximise(objective, *corners, tolerance, budget)
        if gap > tolerance:
            warnings.warn(
                f"The optimum is certified to {gap:.3g}, and not to {tolerance:g}. Raise max_cells "
                "or the tolerance, or take a smaller box.",
                ConvergenceWarning,
                stacklevel=3,
            )
        if guarantee is None:
            value = envelopes.predict(x[None])[0, column]
        else:
            value = guarantee.bounds(envelopes, x[None], None)[of == "upper"][0, column]
        return Optimum(x.copy(), float(value), float(value + sign * gap))

    def _parameters(self) -> tuple[Any, ...]:
        return tuple([getattr(self, name) for name in self._PARAMETERS])

    def _has_parameters_of(self, fit: Fit) -> bool:
        """The very objects, or else equal values: a round trip through a file makes new ones."""
        return all(map(is_, fit.parameters, now := self._parameters(), strict=True)) or all(
            old is new or np.array_equal(fit.settings[name], new)
            for name, old, new in zip(self._PARAMETERS, fit.parameters, now, strict=True)
        )

    def _refit(
        self, points: Floats, values: Floats, rounding: Rounding, like: Fit | None = None
    ) -> None:
        """With the settings of an earlier fit, or else with the parameters as they are now."""
        parameters = like.parameters if like else self._parameters()
        settings = like.settings if like else dict(zip(self._PARAMETERS, parameters, strict=True))
        self._fit_with(points, values, rounding, parameters, settings)

    def _fit_with(
        self,
        points: Floats,
        values: Floats,
        rounding: Rounding,
        parameters: tuple[Any, ...],
        settings: dict[str, Any],
    ) -> None:
        columns, noise_bound = values.reshape(len(values), -1), settings["noise_bound"]
        noise = noise_range(0 if noise_bound is None else noise_bound, columns.shape[1])
        envelopes = self._empty_envelopes(settings, points.shape[1], noise, rounding)
        threads = thread_count(settings["n_jobs"])
        envelopes.extend(points, columns)
        copies = {
            name: each if callable(each) else deepcopy(each) for name, each in settings.items()
        }
        fit = Fit(envelopes, rounding, parameters, copies, values.shape[1:], threads)
        self._start(fit)
        self._fit = fit

    def _refit_release_0_1(self, **old: Any) -> None:
        """Its pickles have an index, the noise as two rows, and one precision for all values."""
        X, y = old["index"].samples()
        kinds = [kind for kind in COARSEST_LAST if np.finfo(kind).eps == old["precision"]]
        coarse = {column: kind for kind in kinds for column in range(X.shape[1] + y.shape[1])}
        # Parameters that came later are last, and have their defaults.
        parameters = *old["parameters"], *self._parameters()[7:]
        settings = dict(zip(self._PARAMETERS, parameters, strict=True))
        settings["noise_bound"] = None if old["noise"] is None else old["noise"].T
        y = y.reshape(-1, *old["output_shape"])
        self._fit_with(X, y, Rounding(coarse), parameters, settings)

    def _constants(self) -> float | Floats:
        fit = self._fitted()
        constants = self._current(fit).lipschitz
        return constants.copy() if fit.output_shape else float(constants[0])

    def _current(self, fit: Fit) -> Envelopes:
        """The envelopes, with their constants brought up to date."""
        return fit.envelopes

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

    def _prepare(self, fit: Fit, X: Any) -> tuple[Envelopes, Floats]:
        """The envelopes that answer these queries soonest, and the queries as they take them."""
        if not self._fits_unnamed(X):
            refuse_masked(X)
            if type(X) is not list or not self._fits_unnamed(X := np.array(X)):
                X = validate_data(self, X, reset=False, dtype=np.float64)
        envelopes = self._current(fit)
        if len(X) > 1000 and len(X) > QUERIES_PER_SAMPLE_TO_PRUNE * len(envelopes):
            envelopes = envelopes.pruned()
        return envelopes, np.ascontiguousarray(X, FLOAT64)
