"""Maps from free parameters to the weights of a ReLU network with a known Lipschitz bound.

Every kind of network is an ordinary perceptron once its weights are worked out. The functions here
take JAX arrays in single precision for training, and NumPy arrays in double precision for the
fitted model, so that the bound holds to double rounding. Rows are samples: a layer is `x @ w + b`.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Literal, NamedTuple, TypeAlias

import jax
import jax.numpy as jnp
import numpy as np

from liplearn.arrays import Floats

Array: TypeAlias = Any  # NumPy's or JAX's
Kind: TypeAlias = Literal["sandwich", "spectral", "unbounded"]

# In standardised units. A network that starts much steeper trains badly, so under a larger bound
# it starts here and learns how much more to take.
INITIAL_GAIN = 32.0


class Layer(NamedTuple):
    weight: Array
    bias: Array


class Parameters(NamedTuple):
    """What the optimiser moves. Every value gives a network within its bound."""

    matrices: list[Array]
    rotations: list[Array]  # square, and for sandwich layers only
    biases: list[Array]
    log_gain: Array  # shaped like the bound: a number, or one for each input


def initial_parameters(
    kind: Kind, sizes: Sequence[int], bound: Array, inputs: Floats, rng: np.random.Generator
) -> Parameters:
    """Random parameters for layers of the given sizes, with each first kink on a sample."""
    shapes = list(pairwise(sizes))
    parameters = Parameters(
        matrices=[rng.normal(0, sum(shape) ** -0.5, shape) for shape in shapes],
        rotations=[rng.normal(0, sum(shape) ** -0.5, (shape[1],) * 2) for shape in shapes]
        if kind == "sandwich"
        else [],
        biases=[np.zeros(size) for size in sizes[1:]],
        log_gain=np.full(np.shape(bound), np.log(INITIAL_GAIN)),
    )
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
    """
    a, b = zip(*map(_cayley, parameters.rotations, parameters.matrices), strict=True)
    inner = [2 * before.T @ after for before, after in zip(a[:-2], b[1:-1], strict=True)]
    return [2**0.5 * b[0], *inner, 2**0.5 * a[-2].T @ b[-1]]


def _cayley(rotation: Array, matrix: Array) -> tuple[Array, Array]:
    """A pair with AᵀA + BᵀB = I. The inverse exists, as its argument's symmetric part is ≥ I."""
    identity = np.eye(len(rotation), dtype=rotation.dtype)
    invert = np.linalg.inv if isinstance(matrix, np.ndarray) else _traced_inverse
    inverse = invert(identity + rotation - rotation.T + matrix.T @ matrix)
    return 2 * inverse - identity, 2 * matrix @ inverse


@jax.custom_jvp
def _traced_inverse(matrix: Array) -> Array:
    return jnp.linalg.inv(matrix)


@_traced_inverse.defjvp
def _inverse_derivative(primals: tuple[Array], tangents: tuple[Array]) -> tuple[Array, Array]:
    # Two products are faster than the triangular solves of JAX's own rule.
    inverse = _traced_inverse(*primals)
    return inverse, -inverse @ tangents[0] @ inverse
