"""Brackets the suprema of some objectives over a box.

A fixed grid reads too low by an amount that it cannot tell. Here a cell is split for as long as an
objective on it might exceed the largest value seen by more than the tolerance.
"""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np

from liplearn.arrays import Floats

CELLS_AT_ONCE = 2**14
SMALLEST_SIDE = 2.0**-50  # as a share of the box's, since double precision ends there

type Objectives = Callable[[Floats, Floats], tuple[Floats, Floats]]
"""Takes the centres of cells, and their one radius of shape (features,). Returns the values at the
centres and upper limits on the cells, each of shape (objectives, cells): see `Envelopes.enclose`.
"""


class Bracket(NamedTuple):
    """Each objective's supremum lies between `attained`, its value at `points`, and `ceiling`."""

    attained: Floats
    ceiling: Floats
    points: Floats


def unit_grid(features: int, per_axis: int) -> Floats:
    """The centres of equal cells of the unit cube, with the last coordinate running fastest."""
    return (np.indices([per_axis] * features).reshape(features, -1).T.copy() + 0.5) / per_axis


def bracket_suprema(
    objectives: Objectives,
    low: Floats,
    high: Floats,
    absolute: Floats,
    relative: Floats | float = 0.0,
    hints: Floats | None = None,
    max_cells: float = np.inf,
) -> Bracket:
    """Close each objective's bracket to the sum of its two tolerances.

    `hints` are points of the box to try first. If the search needs more than `max_cells` cells,
    the brackets come out loose, and stay true.
    """
    features, extent, each = len(low), high - low, np.arange(len(absolute))
    corners = extent * list(product([-0.25, 0.25], repeat=features))
    attained, ceiling = np.full((2, len(each)), -np.inf)
    points = np.tile(low, (len(each), 1))

    per_axis = 2 ** (9 // features)  # a coarser first level would cost the same, and settle nothing
    pending = [(low + extent * unit_grid(features, per_axis), 1 / per_axis)]
    if hints is not None:
        pending.append((hints, 0.0))
    while pending:
        centres, side = pending.pop()
        values, limits = objectives(centres, side / 2 * extent)
        best = values.argmax(axis=1)
        points = np.where((values[each, best] > attained)[:, None], centres[best], points)
        attained = np.maximum(attained, values[each, best])
        with np.errstate(invalid="ignore"):  # an infinite objective asks for no split
            enough = attained + relative * abs(attained) + absolute
        max_cells -= len(centres) if side else 0
        split = (limits > enough[:, None]).any(axis=0) & (max_cells > 0 and side > SMALLEST_SIDE)
        ceiling = np.maximum(ceiling, np.where(split, -np.inf, limits).max(axis=1))

        parents, step = centres[split], max(1, CELLS_AT_ONCE // len(corners))
        for start in range(0, len(parents), step):
            children = parents[start : start + step, None] + side * corners
            pending.append((children.reshape(-1, features), side / 2))
    return Bracket(attained, np.maximum(ceiling, attained), points)
