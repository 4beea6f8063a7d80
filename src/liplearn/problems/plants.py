"""Plants with an unknown drift, and the control laws that cancel an estimate of it."""

import math
from abc import ABC, abstractmethod

import numpy as np

from liplearn.arrays import Floats
from liplearn.problems.choice import Choice


class Plant(ABC):
    """The contract of a plant. The config's options are keyword arguments.

    The first axis of each array holds its components, and the others hold runs and steps, which
    a method must not mix. A state has `len(start)` components. A drift, an estimate, a control
    and a position have `outputs`. The tracking error ζ is the reference minus the state.
    """

    start: tuple[float, ...]
    """The first state."""
    outputs: int
    lipschitz: float
    """A Euclidean Lipschitz constant of each component of the drift, within `region`."""
    region: float = math.inf
    """The largest size of a component of the state for which `lipschitz` holds."""
    contraction: float
    """The Lipschitz constant of φ, or its spectral radius if `is_linear`."""
    is_linear: bool = False
    """Whether φ is a matrix, which makes the loop a case of Corollary 21 and not Theorem 19."""

    @abstractmethod
    def drift(self, state: Floats) -> Floats:
        """f, the part of the dynamics that has to be learned."""

    @abstractmethod
    def plan(self, now: Floats, then: Floats, later: Floats) -> tuple[Floats, Floats]:
        """The reference state and the feedforward, from the positions wanted at three steps."""

    @abstractmethod
    def control(
        self, state: Floats, reference: Floats, feedforward: Floats, estimate: Floats
    ) -> Floats:
        """The control law, given an estimate of the drift at this state."""

    @abstractmethod
    def advance(self, state: Floats, drift: Floats, control: Floats) -> Floats:
        """The next state."""

    @abstractmethod
    def next_error(self, error: Floats, mismatch: Floats) -> Floats:
        """What the law promises: φ(ζ), plus the effect of the drift minus its estimate.

        The loop never uses it to step, and every run is checked against it.
        """

    def learner_input(self, state: Floats) -> Floats:
        """What the learner sees of the state. It has the same shape, and the same drift."""
        return state

    def fixed_point(self) -> Floats:
        """ζ*, by Banach's iteration."""
        error = np.zeros((len(self.start), 1))
        if not self.is_linear and 0 < self.contraction < 1:
            iterations = math.ceil(math.log(np.finfo(float).eps, self.contraction))
        else:
            iterations = 1
        for _ in range(iterations):
            error = self.next_error(error, np.zeros((self.outputs, 1)))
        return error[:, 0]


class SecondOrder(Plant):
    """q̈ = acceleration(q, q̇) + input_gain · u in Euler steps, under the gains `k1` and `k2`."""

    outputs = 1
    is_linear = True
    period = 0.1
    """Δ, the time between two steps."""
    input_gain = 1.0

    def __init__(self, k1: float = 1.0, k2: float = 1.0) -> None:
        self.k1, self.k2 = k1, k2
        self.matrix = np.eye(2) + self.period * np.array([[0, 1], [-k1, -k2]])
        self.contraction = float(abs(np.linalg.eigvals(self.matrix)).max())

    @abstractmethod
    def acceleration(self, position: Floats, velocity: Floats) -> Floats:
        """Without control."""

    def drift(self, state: Floats) -> Floats:
        return self.acceleration(state[:1], state[1:])

    def plan(self, now: Floats, then: Floats, later: Floats) -> tuple[Floats, Floats]:
        velocity, next_velocity = (then - now) / self.period, (later - then) / self.period
        return np.concatenate([now, velocity]), (next_velocity - velocity) / self.period

    def control(
        self, state: Floats, reference: Floats, feedforward: Floats, estimate: Floats
    ) -> Floats:
        error = reference - state
        feedback = self.k1 * error[:1] + self.k2 * error[1:]
        return (feedforward + feedback - estimate) / self.input_gain

    def advance(self, state: Floats, drift: Floats, control: Floats) -> Floats:
        return state + self.period * np.concatenate([state[1:], drift + self.input_gain * control])

    def next_error(self, error: Floats, mismatch: Floats) -> Floats:
        # Not a matrix product, whose rounding would depend on how many runs there are.
        position, velocity = (left * error[:1] + right * error[1:] for left, right in self.matrix)
        return np.concatenate([position, velocity - self.period * mismatch])


class Pendulum(SecondOrder):
    """The damped pendulum of Section 6.1."""

    start = (-2.0, -1.0)
    lipschitz = math.sqrt(2)

    def acceleration(self, position: Floats, velocity: Floats) -> Floats:
        return -np.sin(position) - velocity


class PendulumAsPrinted(Pendulum):
    """Under the law u = −f̂ − K₁x₁ − K₂x₂ of Section 6.1, in which no reference appears."""

    def control(
        self, state: Floats, reference: Floats, feedforward: Floats, estimate: Floats
    ) -> Floats:
        return -estimate - self.k1 * state[:1] - self.k2 * state[1:]


class WingRock(SecondOrder):
    """The roll of a delta wing, with the coefficients of Grande, Chowdhary and How."""

    start = (0.0, 0.0)
    region = 4.0
    lipschitz = 4.2
    period = 0.05
    input_gain = 3.0

    def __init__(self, k1: float = 1.2, k2: float = 1.2) -> None:
        super().__init__(k1, k2)

    def acceleration(self, position: Floats, velocity: Floats) -> Floats:
        damping = 0.6918 - 0.6245 * abs(position) + 0.0095 * abs(velocity)
        return np.asarray(0.8 + (0.2314 + 0.0214 * position**2) * position + damping * velocity)


class Contraction(Plant):
    """y' = f(y) + u in the plane, with a bounded f, for Theorem 19.

    Its law leaves φ(ζ) = offset + contraction · (tanh ζ₂, tanh ζ₁), which contracts every p-norm.
    """

    start = (2.0, -1.0)
    outputs = 2
    lipschitz = math.sqrt(2)

    def __init__(self, contraction: float = 0.5, offset: float = 0.0) -> None:
        if not 0 <= contraction <= 0.999:
            raise ValueError("contraction must be between 0 and 0.999")
        self.contraction, self.offset = contraction, offset

    def drift(self, state: Floats) -> Floats:
        return np.asarray(np.cos(state) + np.sin(state)[::-1])

    def plan(self, now: Floats, then: Floats, later: Floats) -> tuple[Floats, Floats]:
        return now, then

    def control(
        self, state: Floats, reference: Floats, feedforward: Floats, estimate: Floats
    ) -> Floats:
        return feedforward - self._phi(reference - state) - estimate

    def advance(self, state: Floats, drift: Floats, control: Floats) -> Floats:
        return drift + control

    def next_error(self, error: Floats, mismatch: Floats) -> Floats:
        return self._phi(error) - mismatch

    def _phi(self, error: Floats) -> Floats:
        return self.offset + self.contraction * np.tanh(error)[::-1]


class Rotors(Contraction):
    """The same plant, whose state is two angles. The learner reads them between −π and π.

    A reference that is uniform on that square is independent of the tracking error, so the angles
    are uniform on it too, whatever the model. That meets Definition 10 up to the edges.
    """

    def learner_input(self, state: Floats) -> Floats:
        return np.asarray((state + np.pi) % (2 * np.pi) - np.pi)


class PlantChoice(Choice[Plant]):
    CONTRACT = Plant
    BUILT_IN = {
        "pendulum": Pendulum,
        "pendulum_as_printed": PendulumAsPrinted,
        "wing_rock": WingRock,
        "contraction": Contraction,
        "rotors": Rotors,
    }
