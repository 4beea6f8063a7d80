"""Keeps what a long run measures as means over windows, so that its results stay small."""

from collections.abc import Sequence

import numpy as np

from liplearn.arrays import Floats
from liplearn.divergence import DIVERGED


def one_norm(values: Floats) -> Floats:
    """Over the second axis, and infinite where a run has diverged."""
    # Python's sum, since NumPy's order of addition depends on how many runs there are.
    norms = np.asarray(sum(abs(values).swapaxes(0, 1)))
    return np.where(norms < DIVERGED, norms, np.inf)


def highest(values: Floats) -> Floats:
    """The maximum over steps and components, and infinite where a run has diverged."""
    peaks = values.max(axis=(0, 1))
    return np.where(peaks < DIVERGED, peaks, np.inf)


class WindowMeans:
    """For each n of `sizes`, the mean over the steps after 0.7 n and up to n, counted from 1.

    An error at a single step is too noisy to fit a rate to.
    """

    def __init__(self, sizes: Sequence[int], shape: tuple[int, ...]) -> None:
        self.windows = [(7 * size // 10, size) for size in sizes]
        self.means = np.zeros((*shape, len(sizes)))
        self.steps = 0

    def add(self, values: Floats) -> None:
        """The next steps, along the first axis."""
        for column, (start, stop) in enumerate(self.windows):
            inside = values[max(start - self.steps, 0) : max(stop - self.steps, 0)]
            if len(inside):
                # Unlike a sum, a cumulative sum adds in one order whatever the shape.
                self.means[..., column] += inside.cumsum(axis=0)[-1] / (stop - start)
        self.steps += len(values)
