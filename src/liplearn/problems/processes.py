"""Stationary mixing processes on the unit cube, whose best possible loss V* is known."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any, Literal

import numpy as np
lazy from scipy.integrate import quad

from liplearn.arrays import Floats
from liplearn.estimators.losses import Loss
from liplearn.problems.choice import Choice


class Process(ABC):
    """The contract of a process: stationary, in [0, 1]^dimension, and Markov in its window.

    A row of `windows` holds the last `window` observations end to end, the latest first. A row of
    `forecasts` has `dimension` columns, and losses are averaged over them.
    """

    window: int = 1
    dimension: int = 1
    mixing: Literal["exponential", "algebraic"] = "exponential"

    @abstractmethod
    def sample(self, paths: int, length: int, rng: np.random.Generator) -> Floats:
        """Independent paths that start in the stationary law: (paths, length, dimension)."""

    @abstractmethod
    def risk(self, windows: Floats, forecasts: Floats, loss: Loss) -> Floats:
        """The expected loss of each forecast, given its window: (rows,)."""

    @abstractmethod
    def best_forecast(self, windows: Floats, loss: Loss) -> Floats:
        """The forecasts of least risk: (rows, dimension)."""

    @abstractmethod
    def best_constant(self, loss: Loss) -> float:
        """The least Euclidean Lipschitz constant of `best_forecast`; infinite if it jumps."""

    @abstractmethod
    def optimal_risk(self, loss: Loss) -> float:
        """V*, the stationary mean of the least risk."""

    def transition_matrix(self) -> Floats | None:
        """Optional, for Lemma 1: the process as a chain on 4k equal cells of [0, 1]."""
        return None

    def best_mean(self, windows: Floats, rng: np.random.Generator) -> Floats | None:
        """Optional: the mean of the next observation, given windows shorter than `window`."""
        return None

    @property
    def inputs(self) -> int:
        """m, the count of numbers in a window."""
        return self.window * self.dimension

    def check(self, loss: Loss) -> None:
        """Raise `ValueError` if a short trial breaks the shapes or the range promised above."""
        paths = self.sample(500, self.window, np.random.default_rng(0))
        if paths.shape != (500, self.window, self.dimension) or not np.all(abs(paths - 0.5) <= 0.5):
            raise ValueError("sample must give values in [0, 1], as (paths, length, dimension)")
        windows = paths[:, ::-1].reshape(500, -1)
        if np.shape(self.best_forecast(windows, loss)) != (500, self.dimension):
            raise ValueError("best_forecast must have shape (rows, dimension)")
        if np.shape(self.risk(windows, paths[:, -1], loss)) != (500,):
            raise ValueError("risk must have shape (rows,)")


class BandProcess(Process):
    """Each coordinate is uniform on g(window) ± h or, with probability ε, on all of [0, 1]."""

    RESET = 0.1  # ε
    BURN_IN = 200  # the step process, the slowest to mix, is then within 10⁻⁹ of its law
    CELLS = 96  # along each axis of the grid that carries the stationary law

    half_width = 0.1
    steepest = 0.8 * np.pi  # the Lipschitz constant of g

    def __init__(self) -> None:
        if self.inputs > 2:
            raise ValueError("the grid for V* takes windows of at most two numbers")

    @abstractmethod
    def centre(self, windows: Floats) -> Floats:
        """g, which keeps the band inside [0, 1]: (rows, dimension)."""

    def sample(self, paths: int, length: int, rng: np.random.Generator) -> Floats:
        series = rng.random((self.BURN_IN + length, paths, self.dimension))
        in_band = rng.random(series.shape) >= self.RESET
        windows = rng.random((paths, self.inputs))
        for observation, follows, offset in zip(
            series, in_band, self.half_width * (2 * series - 1), strict=True
        ):
            np.copyto(observation, self.centre(windows) + offset, where=follows)
            windows = np.concatenate([observation, windows[:, : -self.dimension]], axis=1)
        return series[self.BURN_IN :].swapaxes(0, 1).copy()

    def risk(self, windows: Floats, forecasts: Floats, loss: Loss) -> Floats:
        band = _uniform_risk(self.centre(windows) - forecasts, self.half_width, loss)
        cube = _uniform_risk(0.5 - forecasts, 0.5, loss)
        return np.asarray(np.mean((1 - self.RESET) * band + self.RESET * cube, axis=1))

    def best_forecast(self, windows: Floats, loss: Loss) -> Floats:
        centre = self.centre(windows)
        if loss.name == "squared":
            return (1 - self.RESET) * centre + self.RESET / 2
        density = self._band_density
        inside = (loss.level + density * (centre - self.half_width)) / (density + self.RESET)
        # An extreme quantile lies below or above the band.
        return np.clip(inside, 1 - (1 - loss.level) / self.RESET, loss.level / self.RESET)

    def best_constant(self, loss: Loss) -> float:
        if loss.name == "squared":
            return (1 - self.RESET) * self.steepest
        if not self.RESET <= loss.level <= 1 - self.RESET:
            raise ValueError(
                f"the best constant is known for quantiles from {self.RESET} to {1 - self.RESET}, "
                f"not {loss.level}"
            )
        return self._band_density / (self._band_density + self.RESET) * self.steepest

    def optimal_risk(self, loss: Loss) -> float:
        windows, weights = self._stationary_law
        return float(weights @ self.risk(windows, self.best_forecast(windows, loss), loss))

    @property
    def _band_density(self) -> float:
        return (1 - self.RESET) / (2 * self.half_width)

    def _cell_probabilities(self, windows: Floats, cells: int) -> Floats:
        """The law of each coordinate of the next observation: (dimension, rows, cells)."""
        edges = np.linspace(0, 1, cells + 1) - self.centre(windows).T[..., None]
        in_band = np.diff(np.clip(edges, -self.half_width, self.half_width))
        return self._band_density * in_band + self.RESET / cells

    @cached_property
    def _stationary_law(self) -> tuple[Floats, Floats]:
        """The midpoints of a grid of windows and their probabilities, by power iteration."""
        inputs = self.inputs
        shape = (self.CELLS,) * inputs
        windows = (np.indices(shape).reshape(inputs, -1).T + 0.5) / self.CELLS
        old, new = list(range(inputs)), list(range(inputs, inputs + self.dimension))
        factors: list[Any] = []
        for axis, law in zip(new, self._cell_probabilities(windows, self.CELLS), strict=True):
            factors += [law.reshape(*shape, -1), [*old, axis]]
        weights, change = np.full(shape, 1 / len(windows)), 1.0
        while change > 1e-9:
            moved = np.einsum(weights, old, *factors, (new + old)[:inputs], optimize=True)
            weights, change = moved, np.abs(moved - weights).sum()
        return windows, weights.ravel()


def _uniform_risk(mean: Floats, half_width: float, loss: Loss) -> Floats:
    """The expected loss of a residual that is uniform on mean ± half_width."""
    absolute = np.abs(mean) + np.maximum(half_width - np.abs(mean), 0) ** 2 / (2 * half_width)
    return np.asarray(loss.expected(mean, absolute, mean**2 + half_width**2 / 3))


class Sine(BandProcess):
    """g = ½ + 0.4 sin 2πw."""

    def centre(self, windows: Floats) -> Floats:
        return 0.5 + 0.4 * np.sin(2 * np.pi * windows)


class TwoLags(BandProcess):
    """g = ½ + 0.4 sin 2πw₁ cos 2πw₂, with w₁ the latest observation."""

    window = 2

    def centre(self, windows: Floats) -> Floats:
        angles = 2 * np.pi * windows
        return 0.5 + 0.4 * np.sin(angles[:, :1]) * np.cos(angles[:, 1:])


class Vector(BandProcess):
    """g = ½ + 0.4 (sin 2πx₂, sin 2πx₁ cos 2πx₂)."""

    dimension = 2

    def centre(self, windows: Floats) -> Floats:
        waves = np.sin(2 * np.pi * windows[:, ::-1])
        waves[:, 1] *= np.cos(2 * np.pi * windows[:, 1])
        return 0.5 + 0.4 * waves


class Sparse(TwoLags):
    """g = ½ + 0.4 sin 2πw₄ cos 2πw₈: four independent copies of `TwoLags` that take turns."""

    COPIES = 4

    window = 2 * COPIES

    def __init__(self) -> None:
        self._copy = TwoLags()

    def centre(self, windows: Floats) -> Floats:
        return super().centre(windows[:, self.COPIES - 1 :: self.COPIES])

    def sample(self, paths: int, length: int, rng: np.random.Generator) -> Floats:
        copies = self._copy.sample(paths * self.COPIES, -(-length // self.COPIES), rng)
        in_turn = copies.reshape(paths, self.COPIES, -1).swapaxes(1, 2)
        return in_turn.reshape(paths, -1, 1)[:, :length]

    def optimal_risk(self, loss: Loss) -> float:
        return self._copy.optimal_risk(loss)


class Fading(BandProcess):
    """g = ½ + 0.32 Σ 0.6^(k−1) (wₖ − ½), over the whole past, so it is Markov in no window.

    Its risks read 32 observations, which give g to within 10⁻⁷.
    """

    DECAY = 0.6
    WEIGHT = 0.8 * (1 - DECAY)  # of the latest observation; all of them sum to 0.8
    PARTICLES = 512

    window = 32
    steepest = WEIGHT / (1 - DECAY**2) ** 0.5

    def __init__(self) -> None:
        self._weights = self.WEIGHT * self.DECAY ** np.arange(self.window)

    def centre(self, windows: Floats) -> Floats:
        return 0.5 + (windows - 0.5) @ self._weights[:, None]

    def sample(self, paths: int, length: int, rng: np.random.Generator) -> Floats:
        series = rng.random((self.BURN_IN + length, paths))
        in_band, centres = rng.random(series.shape) >= self.RESET, np.full(paths, 0.5)
        for observation, follows, offset in zip(
            series, in_band, self.half_width * (2 * series - 1), strict=True
        ):
            np.copyto(observation, centres + offset, where=follows)
            centres = self._next_centres(centres, observation)
        return series[self.BURN_IN :].T[..., None].copy()

    def optimal_risk(self, loss: Loss) -> float:
        """The least risk is quadratic in g, so two points with g's mean and variance give V*."""
        kept, decay, weight = 1 - self.RESET, self.DECAY, self.WEIGHT
        fresh = weight**2 * (kept * self.half_width**2 / 3 + self.RESET / 12)
        variance = fresh / (1 - decay**2 - kept * weight * (2 * decay + weight))
        windows = 0.5 + np.outer([-1, 1], np.full(self.window, variance**0.5 / self._weights.sum()))
        return float(self.risk(windows, self.best_forecast(windows, loss), loss).mean())

    def best_mean(self, windows: Floats, rng: np.random.Generator) -> Floats:
        """By Bayes's rule, on draws of the g that was in force before each window."""
        before = self.centre(self.sample(self.PARTICLES, self.window, rng)[:, ::-1, 0]).T
        means = []
        for block in np.array_split(windows, -(-len(windows) // 256)):
            centres, weights = before, np.ones((len(block), self.PARTICLES))
            for observation in block.T[::-1, :, None]:
                in_band = np.abs(observation - centres) < self.half_width
                weights *= self.RESET + self._band_density * in_band
                centres = self._next_centres(centres, observation)
            means.append(np.average(centres, axis=1, weights=weights))
        return (1 - self.RESET) * np.concatenate(means)[:, None] + self.RESET / 2

    def _next_centres(self, centres: Floats, observations: Floats) -> Floats:
        return 0.5 + self.DECAY * (centres - 0.5) + self.WEIGHT * (observations - 0.5)


class Step(BandProcess):
    """g sends each quarter of [0, 1] to another, so no Lipschitz forecast attains V*."""

    LEVELS = np.array([5, 1, 7, 3]) / 8
    JUMPS = (1 - BandProcess.RESET) * np.abs(np.diff(LEVELS))  # of the conditional mean

    # Under squared loss a ramp of slope L across a jump J costs J³ / 12L. So the least excess risk
    # is FLOOR / L, once L is large enough to keep the ramps apart.
    FLOOR = float(np.sum(JUMPS**3) / 12)
    FLOOR_HOLDS_FROM = float(2 * np.max(JUMPS[1:] + JUMPS[:-1]))

    half_width = 1 / 8
    steepest = np.inf

    def centre(self, windows: Floats) -> Floats:
        return np.asarray(self.LEVELS.take((4 * windows).astype(int), mode="clip"))

    def transition_matrix(self) -> Floats:
        """The chain of quarters, which carries all the dependence of the process."""
        return np.asarray(self._cell_probabilities((np.arange(4)[:, None] + 0.5) / 4, 4)[0])


class Sticky(Process):
    """From x, stay with probability 1 − x, else draw √U. The marginal is uniform; β(k) ≈ 2/k."""

    CELLS = 128

    mixing = "algebraic"

    def sample(self, paths: int, length: int, rng: np.random.Generator) -> Floats:
        series, coins = np.sqrt(rng.random((length, paths))), rng.random((length, paths))
        series[0] = coins[0]
        for before, after, coin in zip(series, series[1:], coins[1:], strict=False):
            np.copyto(after, before, where=coin >= before)
        return series.T[..., None].copy()

    def risk(self, windows: Floats, forecasts: Floats, loss: Loss) -> Floats:
        x, y = windows[:, 0], forecasts[:, 0]
        inside = np.clip(y, 0, 1)
        absolute = 2 / 3 - inside + 2 * inside**3 / 3 + np.abs(y - inside)
        moved = loss.expected(2 / 3 - y, absolute, 1 / 2 - 4 * y / 3 + y**2)
        return np.asarray((1 - x) * loss(x - y) + x * moved)

    def best_forecast(self, windows: Floats, loss: Loss) -> Floats:
        if loss.name == "squared":
            return 5 * windows / 3 - windows**2
        # The distribution function is x·y², plus an atom of 1 − x at x.
        lowest = np.sqrt(1 - (1 - loss.level) / np.maximum(windows, 1 - loss.level))
        highest = np.sqrt(loss.level / np.maximum(windows, loss.level))
        return np.clip(windows, lowest, highest)

    def best_constant(self, loss: Loss) -> float:
        if loss.name == "squared":
            return 5 / 3
        # A high quantile is steepest where it first leaves the atom, at x − x³ = 1 − τ.
        roots = np.roots([1, 0, -1, 1 - loss.level])
        leaves = roots.real[np.isreal(roots) & (roots.real > 0)]
        return float(np.max((1 - leaves**2) / (2 * leaves**2), initial=1))

    def optimal_risk(self, loss: Loss) -> float:
        def least_risk(x: float) -> float:
            window = np.array([[x]])
            return float(self.risk(window, self.best_forecast(window, loss), loss)[0])

        return float(quad(least_risk, 0, 1, epsabs=1e-7)[0])

    def transition_matrix(self) -> Floats:
        """The same rule on the midpoints of a grid, which keeps the uniform marginal."""
        states = (np.arange(self.CELLS) + 0.5) / self.CELLS
        return np.asarray(np.diag(1 - states) + np.outer(states, states / states.sum()))


class ProcessChoice(Choice[Process]):
    BUILT_IN = {
        "sine": Sine,
        "step": Step,
        "two_lags": TwoLags,
        "vector": Vector,
        "sticky": Sticky,
        "sparse": Sparse,
        "fading": Fading,
    }
    CONTRACT = Process
