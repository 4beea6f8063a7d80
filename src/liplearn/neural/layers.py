"""Maps from free parameters to the weights of a ReLU network with a known Lipschitz bound.

Every kind of network is an ordinary perceptron once its weights are worked out. The functions here
take JAX arrays in single precision for training, and NumPy arrays in double precision for the
fitted model, so that the bound holds to double rounding. Rows are samples: a layer is `x @ w + b`.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import jax
import numpy as np

from liplearn.arrays import Floats

type Array = Any  # NumPy's or JAX's
type Kind = Literal["sandwich", "spectral", "unbounded"]

# In standardised units. A network that starts much steeper trains badly, so under a larger bound
# it starts here and learns how much more to take.
INITIAL_GAIN = 32.0


class Layer(NamedTuple):
    weight: Array
    bias: Array


class Parameters(NamedTuple):
    """What the optimiser moves. In NumPy, every value gives a network within its bound."""

    matrices: list[Array]
    turns: list[Array]  # for sandwich layers only: each is the square A to a matrix B
    biases: list[Array]
    log_gain: Array  # shaped like the bound: a number, or one for each input


def initial_parameters(
    kind: Kind, sizes: Sequence[int], bound: Array, inputs: Floats, rng: np.random.Generator
) -> Parameters:
    """Random parameters for layers of the given sizes, with each first kink on a sample."""
    shapes = list(pairwise(sizes))
    matrices = [rng.normal(0, sum(shape) ** -0.5, shape) for shape in shapes]
    turns: list[Array] = []
    if kind == "sandwich":
        # A steep start has a large loss, and the quickest way down from it is to kill units.
        matrices[-1] /= np.clip(np.max(bound), 1, INITIAL_GAIN)
        free = [rng.normal(0, sum(shape) ** -0.5, (shape[1],) * 2) for shape in shapes]
        turns, matrices = _each_pair(_cayley, free, matrices)
    biases = [np.zeros(size) for size in sizes[1:]]
    parameters = Parameters(matrices, turns, biases, np.full(np.shape(bound), np.log(INITIAL_GAIN)))
    weight = layers(kind, parameters, bound)[0].weight
    parameters.biases[0] = -np.einsum("ji,ij->j", rng.choice(inputs, sizes[1]), weight)
    return parameters


def gain(parameters: Parameters, bound: Array) -> Array:
    """The part of its bound that a bounded network has learned to take."""
    xp = parameters.log_gain.__array_namespace__()
    return xp.minimum(xp.exp(parameters.log_gain), bound)


def layers(kind: Kind, parameters: Parameters, bound: Array) -> list[Layer]:
    """The perceptron that the parameters stand for.

    With a bound for each input, ‖f(a) − f(b)‖₂ ≤ ‖bound · (a − b)‖₂.
    """
    if kind == "unbounded":
        weights = parameters.matrices
    else:
        weights = _sandwich(parameters) if kind == "sandwich" else _spectral(parameters)
        gains = gain(parameters, bound)
        last = gains.max() ** 0.5
        first = gains[:, None] / last if gains.ndim else last
        weights[0], weights[-1] = first * weights[0], last * weights[-1]
    return [Layer(*pair) for pair in zip(weights, parameters.biases, strict=True)]


def forward(network: Sequence[Layer], inputs: Array) -> Array:
    for weight, bias in network[:-1]:
        inputs = inputs @ weight + bias
        inputs = np.maximum(inputs, 0) if isinstance(inputs, np.ndarray) else jax.nn.relu(inputs)
    return inputs @ network[-1].weight + network[-1].bias


def spectral_norm(matrix: Array) -> Array:
    return matrix.__array_namespace__().linalg.matrix_norm(matrix, ord=2)


def _spectral(parameters: Parameters) -> list[Array]:
    """Equation 1 of the network paper: a product of layers of norm 1."""
    return [matrix / spectral_norm(matrix) for matrix in parameters.matrices]


def _sandwich(parameters: Parameters) -> list[Array]:
    """The layers of Wang and Manchester (2023), with adjacent linear maps multiplied out.

    h ↦ √2 relu(√2 h B + b) Aᵀ is 1-Lipschitz whenever AᵀA + BᵀB = I, and so is the last layer,
    h ↦ h B + b. Their diagonal scaling is left out, since under ReLU it only rescales the bias.

    Training leaves the pairs only near that condition, since to impose it at every step would cost
    more than the step. The fitted model takes the nearest pairs that meet it.
    """
    a, b = parameters.turns, parameters.matrices
    if isinstance(b[0], np.ndarray):
        a, b = _each_pair(_nearest_pair, a, b)
    inner = [2 * before.T @ after for before, after in zip(a[:-2], b[1:-1], strict=True)]
    return [2**0.5 * b[0], *inner, 2**0.5 * (a[-2].T @ b[-1])]


def retracted(parameters: Parameters) -> Parameters:
    """Sandwich layers after a Newton–Schulz step towards AᵀA + BᵀB = I.

    It takes each singular value s of a stacked pair to s(3 − s²)/2, which is at most 1 up to s = 2.
    """

    def step(a: Array, b: Array) -> tuple[Array, Array]:
        correction = 1.5 * np.eye(len(a), dtype=a.dtype) - 0.5 * (a.T @ a + b.T @ b)
        return a @ correction, b @ correction

    turns, matrices = _each_pair(step, parameters.turns, parameters.matrices)
    return parameters._replace(matrices=matrices, turns=turns)


def _each_pair(
    change: Callable[[Array, Array], tuple[Array, Array]], a: list[Array], b: list[Array]
) -> tuple[list[Array], list[Array]]:
    pairs = list(map(change, a, b, strict=True))
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]


def _nearest_pair(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    left, _, right = np.linalg.svd(np.vstack([a, b]), full_matrices=False)
    return left[: len(a)] @ right, left[len(a) :] @ right


def _cayley(turn: Floats, matrix: Floats) -> tuple[Floats, Floats]:
    """A pair with AᵀA + BᵀB = I. The inverse exists, as its argument's symmetric part is ≥ I."""
    identity = np.eye(len(turn))
    inverse = np.linalg.inv(identity + turn - turn.T + matrix.T @ matrix)
    return 2 * inverse - identity, 2 * matrix @ inverse
