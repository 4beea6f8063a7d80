"""A dynamic model: any regressor, applied to the recent past of a series."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted

from liplearn.arrays import Floats, Integers, refuse_masked
from liplearn.divergence import DIVERGED
from liplearn.estimators.trend import fit_linear
from liplearn.estimators.tuned import TunedInterpolator


class LaggedModel(BaseEstimator):  # type: ignore[misc]
    """Predicts y[t] from y[t - lags], ..., y[t - 1] and the inputs X[t - lags], ..., X[t].

    It has no worst-case bounds: measured lags are noisy, and the theory assumes exact inputs.

    Parameters
    ----------
    estimator : a regressor with `fit` and `predict`, or None for the linear model alone
    lags : how many past steps the model sees
    on_residuals : fit a linear model first, and the estimator to what it leaves

    Every method takes X of shape (steps, inputs), or None for a series without inputs, and y of
    shape (steps,) or (steps, 1), in order of time. A data frame must have the fitted columns, in
    their order. `experiments` has a label for each row, and a new experiment starts wherever it
    changes. Lags never cross from one into the next.

    >>> y = 0.5 ** np.arange(10)
    >>> LaggedModel(None, lags=1).fit(None, y).simulate(None, start=[8.0], steps=4).round(6)
    array([8., 4., 2., 1.])
    """

    n_inputs_: int
    input_names_: list[str] | None = None
    coef_: Floats
    intercept_: float
    estimator_: Any

    def __init__(self, estimator: Any, lags: int = 2, *, on_residuals: bool = False) -> None:
        self.estimator = estimator
        self.lags = lags
        self.on_residuals = on_residuals

    def fit(self, X: ArrayLike | None, y: ArrayLike, experiments: ArrayLike | None = None) -> Self:
        if not isinstance(self.lags, Integral) or self.lags < 1:
            raise ValueError(f"lags must be a whole number of at least 1, not {self.lags!r}.")
        inputs, outputs = check_series(X, y)
        steps = np.flatnonzero(steps_into_experiment(experiments, len(outputs)) >= self.lags)
        if len(steps) < 2:
            raise ValueError(f"With {self.lags} lags, fewer than two steps are left to fit.")
        past, unexplained = self._past(inputs, outputs, steps), outputs[steps]

        self.n_inputs_, self.input_names_ = inputs.shape[1], _column_names(X)
        self.coef_, self.intercept_ = np.zeros(past.shape[1]), 0.0
        if self.on_residuals or self.estimator is None:
            self.coef_, self.intercept_ = fit_linear(past, unexplained)
            unexplained = unexplained - past @ self.coef_ - self.intercept_
        self.estimator_ = None
        if self.estimator is not None:
            self.estimator_ = _for_a_series(self.estimator)
            self.estimator_.fit(past, unexplained)
        return self

    def predict(
        self, X: ArrayLike | None, y: ArrayLike, experiments: ArrayLike | None = None
    ) -> Floats:
        """One step ahead of the measured past. NaN for the first `lags` rows of an experiment."""
        inputs, outputs = self._check_fitted_series(X, y)
        steps = np.flatnonzero(steps_into_experiment(experiments, len(outputs)) >= self.lags)
        predicted = np.full(len(outputs), np.nan)
        if len(steps):
            predicted[steps] = self._advance(self._past(inputs, outputs, steps))
        return predicted

    def simulate(self, X: ArrayLike | None, start: ArrayLike, steps: int | None = None) -> Floats:
        """Run freely from the outputs in `start`, with which the result begins.

        The result has a value for each row of X, or `steps` values for a model without inputs.
        """
        start = check_series(None, start)[1]
        if (X is None) == (steps is None):
            raise ValueError("Give X for a model with inputs, and steps for one without.")
        length = steps if steps is not None else len(np.asarray(X))
        if not self.lags <= len(start) <= length:
            raise ValueError(f"start needs {self.lags} to {length} values, and has {len(start)}.")
        inputs, outputs = self._check_fitted_series(X, np.pad(start, (0, length - len(start))))
        return self._run_freely(inputs, outputs, np.arange(length), known=len(start))

    def replay(
        self,
        X: ArrayLike | None,
        y: ArrayLike,
        experiments: ArrayLike | None = None,
        known: int = 0,
    ) -> Floats:
        """Run each experiment freely from its first `lags` outputs, or `known` if that is more."""
        inputs, outputs = self._check_fitted_series(X, y)
        age = steps_into_experiment(experiments, len(outputs))
        return self._run_freely(inputs, outputs.copy(), age, max(known, self.lags))

    def _run_freely(self, inputs: Floats, outputs: Floats, age: Integers, known: int) -> Floats:
        """All experiments step together. One that diverges is NaN from there on."""
        steps = np.flatnonzero(age >= known)
        steps = steps[np.argsort(age[steps], kind="stable")]
        outputs[steps] = np.nan
        past, rows = self._past(inputs, outputs, steps), self._lagged_rows(steps)
        ends = np.cumsum(np.bincount(age[steps] - known)).tolist()
        for first, end in zip([0, *ends], ends, strict=False):
            now = past[first:end]
            now[:, : self.lags] = outputs[rows[first:end]]
            if np.abs(now).max() < DIVERGED:
                outputs[steps[first:end]] = self._advance(now)
            elif (alive := np.abs(now).max(axis=1) < DIVERGED).any():
                outputs[steps[first:end][alive]] = self._advance(now[alive])
            else:
                break
        return outputs

    def _advance(self, past: Floats) -> Floats:
        linear: Floats = past @ self.coef_ + self.intercept_
        return linear if self.estimator_ is None else linear + self.estimator_.predict(past)

    def _lagged_rows(self, steps: Integers) -> Integers:
        return steps[:, None] - np.arange(1, self.lags + 1)

    def _past(self, inputs: Floats, outputs: Floats, steps: Integers) -> Floats:
        """Columns: the outputs, latest first, then the inputs of now and of each earlier step."""
        earlier_inputs = [inputs[steps - lag] for lag in range(self.lags + 1)]
        return np.hstack([outputs[self._lagged_rows(steps)], *earlier_inputs])

    def _check_fitted_series(self, X: ArrayLike | None, y: ArrayLike) -> tuple[Floats, Floats]:
        check_is_fitted(self)
        inputs, outputs = check_series(X, y)
        if inputs.shape[1] != self.n_inputs_:
            raise ValueError(f"X has {inputs.shape[1]} inputs, and the model has {self.n_inputs_}.")
        names = _column_names(X)
        if names and self.input_names_ and names != self.input_names_:
            raise ValueError(f"X has the columns {names}, and the model has {self.input_names_}.")
        return inputs, outputs


def _column_names(X: Any) -> list[str] | None:
    return [str(name) for name in X.columns] if hasattr(X, "columns") else None


def steps_into_experiment(experiments: ArrayLike | None, length: int) -> Integers:
    """For each row, how many rows of its experiment come before it."""
    refuse_masked(experiments)
    labels = np.zeros(length) if experiments is None else np.asarray(experiments)
    if labels.shape != (length,):
        raise ValueError(f"experiments needs a label for each of the {length} rows.")
    rows = np.arange(length)
    is_first = np.r_[True, labels[1:] != labels[:-1]]
    return rows - np.maximum.accumulate(rows * is_first)


def _for_a_series(estimator: Any) -> Any:
    """A copy in which every tuner, however deep in a pipeline, holds out blocks of rows."""
    estimator = clone(estimator, safe=False)
    parts = estimator.get_params(deep=True).values() if hasattr(estimator, "get_params") else ()
    for part in [estimator, *parts]:
        if isinstance(part, TunedInterpolator):
            # One step ahead says little of a free run, so `on_residuals` decides on a trend.
            structure = "interpolation" if part.structure == "auto" else part.structure
            part.set_params(time_series=True, structure=structure)
    return estimator


def check_series(X: ArrayLike | None, y: ArrayLike) -> tuple[Floats, Floats]:
    refuse_masked(X, y)
    outputs = check_array(y, dtype=float, ensure_2d=False, input_name="y")
    if outputs.size != len(outputs):
        raise ValueError(f"y must have the shape (steps,) or (steps, 1), not {outputs.shape}.")
    outputs = outputs.ravel()
    if X is None:
        return np.empty((len(outputs), 0)), outputs
    inputs = check_array(X, dtype=float, ensure_2d=False, ensure_min_features=0, input_name="X")
    if len(inputs) != len(outputs):
        raise ValueError(f"X has {len(inputs)} rows, and y has {len(outputs)}.")
    return inputs.reshape(len(outputs), -1), outputs
