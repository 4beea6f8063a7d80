"""Nonlinear autoregressions with control inputs: the systems of Section 4."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from liplearn.arrays import Floats, Integers
from liplearn.problems.choice import Choice

MAX_HORIZON = 1000  # beyond it, δ is too small for a float


class System(ABC):
    """The contract of a system yₙ = f(xₙ) + eₙ. The config's options are keyword arguments."""

    lipschitz: float
    """L*, the best constant of the components of f in the ∞-norm over all of xₙ."""
    outputs: int = 1
    inputs: int = 1
    lags: int = 1
    """xₙ holds this many past outputs."""
    input_lags: int = 0
    """xₙ holds the current input, and this many past ones."""
    start: float = 0.0
    """Every output before the first step."""

    @abstractmethod
    def __call__(self, past: Floats, inputs: Floats) -> Floats:
        """f, which is bounded and does not mix the runs, with shape (outputs, runs).

        `past` has shape (lags, outputs, runs), and `inputs` (input_lags + 1, inputs, runs).
        The latest comes last in both.
        """

    @property
    def features(self) -> int:
        """d, the dimension of xₙ."""
        return self.lags * self.outputs + (self.input_lags + 1) * self.inputs


class Saturating(System):
    """An output is its mean input plus the mean of 0.4 sin 2.5y over a neighbour's past, within ±½.

    Whatever the past, an input in [−1, 1] can give f any value, and saturate it either way. So
    under uniform inputs and noise, and without input lags, xₙ meets Definition 10 on a box.
    """

    lipschitz = 2.0

    def __init__(self, lags: int = 1, input_lags: int = 0, outputs: int = 1) -> None:
        self.lags, self.input_lags = lags, input_lags
        self.outputs = self.inputs = outputs

    @cached_property
    def neighbours(self) -> Integers:
        return np.roll(np.arange(self.outputs), 1)

    def __call__(self, past: Floats, inputs: Floats) -> Floats:
        # Python's sum, since NumPy's order of addition depends on how many runs there are.
        memory = sum(np.sin(2.5 * past.take(self.neighbours, axis=1))) * (0.4 / len(past))
        return np.asarray(np.minimum(np.maximum(memory + sum(inputs) / len(inputs), -0.5), 0.5))


class Cliff(System):
    """It starts above a steep slope, soon falls, and never comes back, so LACKI cannot find L*."""

    lipschitz = 10.0
    start = 1.2

    def __call__(self, past: Floats, inputs: Floats) -> Floats:
        plain = 0.25 * np.tanh(past[0] + inputs[0])
        return np.asarray(np.maximum(plain, np.minimum(self.lipschitz * (past[0] - 1), 1)))


class Tent(System):
    """f(y) = δ + 2 dist(y, ½ℤ) with δ = ¼ / (2^horizon − 1). It ignores its input.

    From 0, and under noise of ±½, the state modulo ½ is δ (2^k − 1) after k steps. So it hides
    below ⅛ until step `horizon`, and is ¼ there. Without `noisy_state` the noise enters only the
    observations, as in Section 6.
    """

    lipschitz = 2.0

    def __init__(self, horizon: int = 10, noisy_state: bool = True) -> None:
        if not isinstance(horizon, int) or not 1 <= horizon <= MAX_HORIZON:
            raise ValueError(f"horizon must be a whole number between 1 and {MAX_HORIZON}")
        if str(noisy_state).lower() not in ["true", "false"]:  # `--config` gives text
            raise ValueError("noisy_state must be true or false")
        self.noisy_state = str(noisy_state).lower() == "true"
        self.period = 2 * (2**horizon - 1)
        """½, as a multiple of δ."""

    def __call__(self, past: Floats, inputs: Floats) -> Floats:
        unit = 2 * self.period
        return np.asarray(self.in_multiples(past[-1] * unit) / unit)

    def in_multiples(self, state: NDArray[Any]) -> NDArray[Any]:
        """f, in multiples of δ. On Python's integers it is exact."""
        phase = state % self.period
        return np.asarray(1 + 2 * np.minimum(phase, self.period - phase))


class SystemChoice(Choice[System]):
    CONTRACT = System
    BUILT_IN = {"saturating": Saturating, "cliff": Cliff, "tent": Tent}
