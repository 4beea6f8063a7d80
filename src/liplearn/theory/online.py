"""The levels at which a one-step error stops, where they are known exactly."""

import numpy as np

from liplearn.problems.noise import Noise

QUADRATURE_POINTS = 10**4


def nearest_neighbour_error(noise: Noise) -> float:
    """The mean error of one noisy sample, which LACKI's tends to if λ is too small.

    The closest pairs then drive L(n) up so fast that the nearest sample alone sets both envelopes.
    """
    levels = (np.arange(QUADRATURE_POINTS) + 0.5) / QUADRATURE_POINTS
    return float(abs(noise.ppf(levels) - noise.centre).mean())


def tent_error(noisy_state: bool) -> float:
    """The limit in n of the mean error at step n on the tent map of horizon n, at L = L*.

    The error is (1 − 2^−J) / 2, if the last sample beside the state with noise +½ is J steps old.
    Where the noise leaves the state alone, J is geometric, and 2^−J has the mean 1/3. Otherwise
    each noise also picks the side of the next state, and the mean is 3/11 or 1/9, by the last one.
    """
    return (1 - ((3 / 11 + 1 / 9) / 2 if noisy_state else 1 / 3)) / 2
