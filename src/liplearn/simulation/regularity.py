"""Definition 10, measured: wherever a run is, can it be in any part of its range soon after?"""

from typing import NamedTuple

import numpy as np

from liplearn.arrays import Floats

LAG = 10  # Definition 10's M
VISITS = 100  # that a cell expects under a uniform law, so that an empty one is no fluke
COARSEST = 16  # cells along an axis; fewer would not see a blurred edge


class Regularity(NamedTuple):
    missed: float
    """The share of cells that were never reached, on the grid where it is larger."""
    least_density: float
    """Definition 10's C on these grids, relative to a uniform law."""


def cells_per_axis(steps: int, features: int) -> int:
    """0 if so few steps cannot tell."""
    cells = int((steps / VISITS) ** (1 / features))
    return cells if cells >= COARSEST else 0


def regularity(inputs: Floats) -> Regularity:
    """On the smallest box that holds `inputs`, which has shape (steps, features).

    The finest grid that can be filled looks for holes and blurred edges. One that is half as fine
    must be reached from each orthant of the box.
    """
    if not np.isfinite(inputs).all():
        return Regularity(1, 0)
    features, cells = inputs.shape[1], cells_per_axis(*inputs.shape)
    anywhere, _ = np.histogramdd(inputs, cells)
    moves = np.hstack([inputs[:-LAG], inputs[LAG:]])
    by_origin, _ = np.histogramdd(moves, [2] * features + [cells // 2] * features)
    densities = [
        counts / np.maximum(counts.mean(axis=1, keepdims=True), 1)
        for counts in [anywhere.reshape(1, -1), by_origin.reshape(2**features, -1)]
    ]
    return Regularity(
        max(float(np.mean(grid == 0)) for grid in densities),
        min(float(grid.min()) for grid in densities),
    )
