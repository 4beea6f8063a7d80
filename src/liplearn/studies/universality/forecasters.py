"""What is fitted at each T: the networks, the oracle, the baselines and the references."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Self

import numpy as np
from scipy.spatial import KDTree
from sklearn.linear_model import LinearRegression
from sklearn.utils import gen_batches

from liplearn.arrays import Floats
from liplearn.estimators.losses import Loss
from liplearn.estimators.regressor import LipschitzRegressor
from liplearn.neural.network import LipschitzNetwork
from liplearn.problems.processes import Process
from liplearn.studies.universality.best import best_in_class
from liplearn.studies.universality.settings import (
    EXACT,
    LARGEST_EXACT_FIT,
    LARGEST_ON_A_LINE,
    SCHEDULES,
    Case,
)

BEST = ["best_in_class", "best_fixed"]


def make_network(case: Case, bound: float, size: int, seed: int, **changes: Any) -> Any:
    network = LipschitzNetwork(
        bound,
        loss=case.loss,
        quantile=case.quantile,
        width=case.width,
        depth=case.depth,
        steps=case.steps_at(size),
        output_range=(0, 1),
        random_state=seed,
    )
    return network.set_params(**changes)


class Forecasters:
    """The models of one replicate. `held_out` are the windows that stand for the population.

    Beside the case's own, there are references that know the process: the `optimum`, and the best
    function under the paper's bound (`best_in_class`) or the fixed one (`best_fixed`).
    """

    def __init__(self, case: Case, process: Process, held_out: Floats, random_state: int) -> None:
        self.case, self.process, self.held_out = case, process, held_out
        self.random_state = random_state
        self.loss, self.bound = case.make_loss(), case.schedules().bound
        self._best = cache(partial(best_in_class, process, self.loss, windows=held_out))

    def names(self) -> list[str]:
        schedules = set(map(SCHEDULES.get, self.case.forecasters))
        best = [name for name in BEST if SCHEDULES[name] in schedules and self.process.inputs == 1]
        return [*self.case.forecasters, "optimum", *best]

    def window(self, name: str) -> int:
        return self.process.window if name == "optimum" else self.case.window or self.process.window

    def sizes(self, name: str) -> list[int]:
        """The T at which a forecaster can be fitted."""
        if name in EXACT and self.process.dimension > 1:
            return []  # the oracle bounds each output, and a network their norm
        most = math.inf
        if name in (*EXACT, "neighbours"):
            most = (
                LARGEST_EXACT_FIT if name in EXACT and self.window(name) > 1 else LARGEST_ON_A_LINE
            )
        return [size for size in self.case.sizes() if size <= most]

    def make(self, name: str, size: int) -> Any:
        loss, bound = self.loss, self.bound(name, size)
        if name == "linear":
            return LinearForecaster(loss)
        if name == "neighbours":
            return NeighbourForecaster(loss, math.isqrt(size))
        if name in EXACT:
            return LipschitzRegressor(bound, loss=loss.name, quantile=loss.quantile)
        if name in BEST and bound < self.process.best_constant(loss):
            return Known(self._best(bound))
        if name in (*BEST, "optimum"):
            return Known(partial(self.process.best_forecast, loss=loss))
        layers = "spectral" if name == "spectral" else "sandwich"
        return make_network(self.case, bound, size, self.random_state, layers=layers)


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
