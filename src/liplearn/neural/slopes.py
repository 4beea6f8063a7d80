"""Upper and lower bounds on the Lipschitz constant of a fitted network."""

from collections.abc import Callable, Sequence

import numpy as np

from liplearn.arrays import Floats
from liplearn.neural.layers import Layer, spectral_norm


def norm_product(network: Sequence[Layer]) -> float:
    """Equation 1 of the network paper, an upper bound for any perceptron."""
    return float(np.prod([spectral_norm(layer.weight) for layer in network]))


def steepest_slope(function: Callable[[Floats], Floats], points: Floats, step: float) -> float:
    """The largest slope from a point to its neighbour in the steepest direction.

    Each is the slope between two real points, so the result is a lower bound.
    """
    values = function(points)
    moves = step * np.eye(points.shape[1])
    jacobians = np.stack([function(points + move) - values for move in moves], axis=2)
    neighbours = points + step * np.linalg.svd(jacobians, full_matrices=False).Vh[:, 0]
    rises = np.linalg.norm(function(neighbours) - values, axis=1)
    return float(np.max(rises / np.linalg.norm(neighbours - points, axis=1)))
