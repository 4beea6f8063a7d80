"""What is fitted at each T: the networks, the oracle, the baselines and two references."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from scipy.spatial import KDTree
from sklearn.linear_model import LinearRegression
from sklearn.utils import gen_batches

from liplearn.arrays import Floats
from liplearn.estimators.losses import Loss
from liplearn.estimators.regressor import LipschitzRegressor
from liplearn.estimators.strategy import paper_schedule, power_schedule
from liplearn.neural.network import LipschitzNetwork
from liplearn.problems.processes import Process
from liplearn.studies.universality.settings import LARGEST_EXACT_FIT, ON_SCHEDULE, Case


@dataclass(frozen=True)
class Forecasters:
    """The models of one replicate. `held_out` are the windows that stand for the population."""

    case: Case
    process: Process
    held_out: Floats
    random_state: int

    def sizes(self, name: str) -> list[int]:
        """The T at which a forecaster can be fitted."""
        sizes, process = self.case.sizes(), self.process
        if name not in ("oracle", "best_in_class"):
            return sizes
        if process.dimension > 1:  # the oracle bounds each output, and a network their norm
            return []
        if name == "best_in_class" and not self._can_project:
            return sizes if self._attains_optimum(sizes[0]) else []
        return [size for size in sizes if process.inputs == 1 or size <= LARGEST_EXACT_FIT]

    def bound(self, name: str, size: int) -> float:
        if name in ON_SCHEDULE:
            return paper_schedule(size, self.process.inputs, self.case.constant)
        if name == "power":
            return power_schedule(size, self.process.inputs)
        if name == "fixed":
            return min(self.process.best_constant(self._loss) / 2, self.case.constant)
        return math.inf

    def make(self, name: str, size: int) -> Any:
        case, loss, bound = self.case, self._loss, self.bound(name, size)
        if name == "linear":
            return LinearForecaster(loss)
        if name == "neighbours":
            return NeighbourForecaster(loss, math.isqrt(size))
        if name == "oracle":
            return LipschitzRegressor(bound, loss=loss.name, quantile=loss.quantile)
        if name == "best_in_class" and not self._attains_optimum(size):
            means = self.process.best_forecast(self.held_out, loss)
            return Known(
                LipschitzRegressor(bound, loss="squared").fit(self.held_out, means).predict
            )
        if name in ("optimum", "best_in_class"):
            return Known(partial(self.process.best_forecast, loss=loss))
        return LipschitzNetwork(
            bound,
            loss=loss.name,
            quantile=loss.quantile,
            layers="spectral" if name == "spectral" else "sandwich",
            width=case.width,
            depth=case.depth,
            steps=case.steps_at(size),
            output_range=(0, 1),
            random_state=self.random_state,
        )

    @property
    def _loss(self) -> Loss:
        return self.case.make_loss()

    @property
    def _can_project(self) -> bool:
        """Under squared loss, the best bounded forecast is the one nearest the conditional mean."""
        return self.case.loss == "squared" and self.process.inputs == 1

    def _attains_optimum(self, size: int) -> bool:
        return self.bound("paper", size) >= self.process.best_constant(self._loss)


@dataclass(frozen=True)
class Known:
    """A forecast that knows the process, and so ignores the data."""

    predict: Callable[[Floats], Floats]

    def fit(self, windows: Floats, outcomes: Floats) -> Self:
        return self


@dataclass
class LinearForecaster:
    """A least-squares autoregression, with the intercept that suits the loss."""

    loss: Loss

    def fit(self, windows: Floats, outcomes: Floats) -> Self:
        self._line = LinearRegression().fit(windows, outcomes)
        self._line.intercept_ += _best_constant(outcomes - self._line.predict(windows), self.loss)
        return self

    def predict(self, windows: Floats) -> Floats:
        return np.asarray(np.clip(self._line.predict(windows), 0, 1))


@dataclass
class NeighbourForecaster:
    """The mean or quantile of what followed the nearest windows."""

    loss: Loss
    neighbours: int

    def fit(self, windows: Floats, outcomes: Floats) -> Self:
        self._tree, self._outcomes = KDTree(windows), outcomes
        return self

    def predict(self, windows: Floats) -> Floats:
        blocks = (windows[rows] for rows in gen_batches(len(windows), 1024))
        nearest = (self._tree.query(block, self.neighbours)[1].T for block in blocks)
        return np.concatenate([_best_constant(self._outcomes[rows], self.loss) for rows in nearest])


def _best_constant(values: Floats, loss: Loss) -> Floats:
    """The value of least loss along the first axis."""
    if loss.name == "squared":
        return np.asarray(values.mean(axis=0))
    return np.asarray(np.quantile(values, loss.level, axis=0))
