"""Upper and lower bounds on the Lipschitz constant of a fitted network."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.linalg import norm

from liplearn.arrays import Floats
from liplearn.neural.layers import Layer, spectral_norm

STEPS = 1e-4, 1.0  # the second is for a function so flat that the first shows only rounding
LEAST_RISE = 1e-10  # relative to the values


def norm_product(network: Sequence[Layer], lengths: Floats) -> float:
    """Equation 1 of the network paper, an upper bound for any perceptron.

    `lengths` holds the distance that one unit of each input stands for.
    """
    weights = [network[0].weight / lengths[:, None], *(layer.weight for layer in network[1:])]
    return float(np.prod([spectral_norm(weight) for weight in weights]))


def steepest_slope(function: Callable[[Floats], Floats], points: Floats, lengths: Floats) -> float:
    """The largest slope from a point to its neighbour in the steepest direction.

    Each is the slope between two real points, so the result is a lower bound.
    """
    values = function(points)
    resolution = LEAST_RISE * np.abs(values).max()
    for step in STEPS:
        moves = step * np.eye(points.shape[1])
        jacobians = np.stack([function(points + move) - values for move in moves], axis=2)
        steepest = np.linalg.svd(jacobians / lengths, full_matrices=False).Vh[:, 0]
        shortening = norm(steepest / lengths, axis=1) / norm(steepest, axis=1)
        neighbours = points + step * steepest / lengths / shortening[:, None]
        rises = norm(function(neighbours) - values, axis=1)
        slopes = rises / norm((neighbours - points) * lengths, axis=1)
        if np.any(rises > resolution):
            return float(slopes[rises > resolution].max())
    return 0.0
