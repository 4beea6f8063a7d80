"""Bounded signals: the reference that a plant follows, or the input that drives a system."""

import math
from abc import ABC, abstractmethod

import numpy as np

from liplearn.arrays import Floats, Integers
from liplearn.problems.choice import Choice


class Signal(ABC):
    """A bounded sequence of vectors. The config's options are keyword arguments."""

    is_random = False

    @abstractmethod
    def __call__(self, steps: Integers, chance: Floats) -> Floats:
        """The values at `steps`, which has shape (n, 1, 1), broadcastable to `chance`.

        `chance` holds independent draws from [0, 1), with shape (n, components, runs).
        """


class Constant(Signal):
    """A set-point, the same in every component."""

    def __init__(self, value: float = 0.0) -> None:
        self.value = float(value)

    def __call__(self, steps: Integers, chance: Floats) -> Floats:
        return np.full(steps.shape, self.value)


class Sine(Signal):
    """`frequency` is in radians a step. Each component leads the last by a quarter turn."""

    def __init__(self, amplitude: float = 1.0, frequency: float = 0.05) -> None:
        self.amplitude, self.frequency = amplitude, frequency

    def __call__(self, steps: Integers, chance: Floats) -> Floats:
        phases = np.pi / 2 * np.arange(chance.shape[1])[:, None]
        return self.amplitude * np.sin(self.frequency * steps + phases)


class StepResponse(Signal):
    """A second-order reference model in Euler steps, from rest at 0 to `value`.

    `frequency` is its natural frequency, in radians a step.
    """

    def __init__(self, value: float = 1.0, frequency: float = 0.05, damping: float = 0.5) -> None:
        if not 0 < frequency / 2 < damping < 1:
            raise ValueError("it needs 0 < frequency / 2 < damping < 1, to oscillate and settle")
        self.value = value
        turning = math.sqrt(1 - damping**2)
        self.pole = 1 + frequency * complex(-damping, turning)
        self.residue = complex(1, -damping / turning)

    def __call__(self, steps: Integers, chance: Floats) -> Floats:
        return np.asarray(self.value * (1 - (self.residue * self.pole**steps).real))


class Uniform(Signal):
    """Independent draws from [−bound, bound]."""

    is_random = True

    def __init__(self, bound: float = 1.0) -> None:
        if not bound > 0:
            raise ValueError("bound must be above 0")
        self.bound = bound

    def __call__(self, steps: Integers, chance: Floats) -> Floats:
        return self.bound * (2 * chance - 1)


class SignalChoice(Choice[Signal]):
    CONTRACT = Signal
    BUILT_IN = {
        "constant": Constant,
        "sine": Sine,
        "step_response": StepResponse,
        "uniform": Uniform,
    }
