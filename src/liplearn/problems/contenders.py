"""The estimators that the `comparison` study runs on the same data."""

import warnings
from abc import ABC, abstractmethod
from typing import Any, Protocol, runtime_checkable

import numpy as np
lazy from sklearn.exceptions import ConvergenceWarning
lazy from sklearn.gaussian_process import GaussianProcessRegressor, kernels

from liplearn.arrays import Floats, Integers
from liplearn.envelopes.envelopes import Envelopes
from liplearn.envelopes.noise_range import NoiseRange
from liplearn.problems.choice import Choice
from liplearn.problems.spaces import Space


@runtime_checkable
class Estimator(Protocol):
    """Any scikit-learn regressor will do. A fresh one is made for each sample size.

    Besides the config's options, its constructor gets those of `lipschitz`, `noise_bound` (a
    pair), `space` and `random_state` that it names.
    """

    def fit(self, X: Floats, y: Floats) -> object:
        """Learn from X of shape (n, d) and y of shape (n,), without changing them."""

    def predict(self, X: Floats) -> Floats:
        """Finite values, with shape (len(X),)."""


class Interpolation:
    def __init__(self, lipschitz: float, noise_bound: tuple[float, float], space: Space) -> None:
        self.envelopes = Envelopes(space.metric, np.array([lipschitz]), NoiseRange(*noise_bound))

    def fit(self, X: Floats, y: Floats) -> None:
        self.envelopes.extend(X, y[:, None])

    def predict(self, X: Floats) -> Floats:
        return self.envelopes.predict(X)[:, 0]


class Smoother(ABC):
    """Averages over a window. The study sets `bandwidth` after fitting, to try several.

    Running sums over the sorted samples serve any window in constant time. The libraries visit
    every neighbour, which is too slow at a million samples.
    """

    def __init__(self, space: Space) -> None:
        if space.d != 1 or space.periodic:
            raise ValueError("the smoothers need d = 1, on the interval")
        self.bandwidth = 0.1

    def fit(self, X: Floats, y: Floats) -> None:
        order = X[:, 0].argsort()
        self.x = X[order, 0]
        self.sums = [np.r_[0, term.cumsum()] for term in self.terms(self.x, y[order])]

    def predict(self, X: Floats) -> Floats:
        start, stop = self.window(X[:, 0])
        means = [(sums[stop] - sums[start]) / (stop - start) for sums in self.sums]
        return self.estimate(X[:, 0], *means)

    def terms(self, x: Floats, y: Floats) -> list[Floats]:
        return [y]

    def estimate(self, x: Floats, *means: Floats) -> Floats:
        return means[0]

    @abstractmethod
    def window(self, x: Floats) -> tuple[Integers, Integers]: ...


class NadarayaWatson(Smoother):
    """With a box kernel. A window with too few samples takes the next ones as well."""

    LEAST = 1

    def window(self, x: Floats) -> tuple[Integers, Integers]:
        start = np.minimum(self.x.searchsorted(x - self.bandwidth), len(self.x) - self.LEAST)
        return start, np.maximum(self.x.searchsorted(x + self.bandwidth), start + self.LEAST)


class Clipped(NadarayaWatson):
    """Held inside the bounds of interpolation, as by `ClippedRegressor`."""

    def __init__(self, lipschitz: float, noise_bound: tuple[float, float], space: Space) -> None:
        super().__init__(space)
        self.interpolation = Interpolation(lipschitz, noise_bound, space)

    def fit(self, X: Floats, y: Floats) -> None:
        super().fit(X, y)
        self.interpolation.fit(X, y)
        self.queries = np.empty(0)

    def predict(self, X: Floats) -> Floats:
        if not np.array_equal(X, self.queries):  # every bandwidth asks at the same points
            self.queries, self.bounds = X.copy(), self.interpolation.envelopes.bounds(X)
        lower, upper = self.bounds
        return np.clip(super().predict(X), lower[:, 0], upper[:, 0])


class LocalLinear(NadarayaWatson):
    LEAST = 2

    def terms(self, x: Floats, y: Floats) -> list[Floats]:
        return [y, x, x * x, x * y]

    def estimate(self, x: Floats, *means: Floats) -> Floats:
        mean_y, mean_x, mean_xx, mean_xy = means
        slope = (mean_xy - mean_x * mean_y) / (mean_xx - mean_x**2)
        return mean_y + slope * (x - mean_x)


class NearestNeighbours(Smoother):
    """As many as a window of this bandwidth holds on average."""

    def window(self, x: Floats) -> tuple[Integers, Integers]:
        count = int(np.clip(round(2 * self.bandwidth * len(self.x)), 1, len(self.x)))
        start = ((self.x[:-count] + self.x[count:]) / 2).searchsorted(x)
        return start, start + count


class GaussianProcess:
    """scikit-learn's, with the Matérn 3/2 kernel and the noise of greatest marginal likelihood."""

    MAX_N = 4000

    def fit(self, X: Floats, y: Floats) -> None:
        kernel = 1.0 * kernels.Matern(0.5, nu=1.5) + kernels.WhiteKernel(0.5)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            self.model: Any = GaussianProcessRegressor(kernel, normalize_y=True).fit(X, y)

    def predict(self, X: Floats) -> Floats:
        return np.asarray(self.model.predict(X))


class EstimatorChoice(Choice[Estimator]):
    CONTRACT = Estimator
    BUILT_IN = {
        "interpolation": Interpolation,
        "nadaraya_watson": NadarayaWatson,
        "clipped": Clipped,
        "local_linear": LocalLinear,
        "nearest_neighbours": NearestNeighbours,
        "gaussian_process": GaussianProcess,
    }
