"""How the models did on the held-out rows of a table."""

import math
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from liplearn.arrays import Booleans, Floats, Integers
from liplearn.files.tables.table import Table

INTERPOLATION = "interpolation"
ON_RESIDUALS = "linear + interpolation"
LINEAR = "linear"
NEIGHBOURS = "nearest neighbours"


@dataclass(frozen=True)
class Score:
    """For a dynamic model, `rmse` and `predicted` come from a free run."""

    rmse: float
    predicted: Floats
    lags: int | None = None
    one_step_rmse: float | None = None
    validation_rmse: float | None = None


@dataclass(frozen=True)
class Interval:
    """Its widths are those at a new input like the rows, and at a replicated setting."""

    drifts: bool = False
    width: float = math.inf
    seen_width: float = math.inf
    coverage: float | None = None
    misses: Booleans | None = None


@dataclass(frozen=True)
class Bounds:
    """A violation is a held-out measurement further outside the bounds than the noise allows."""

    lower: Floats
    upper: Floats
    violating_rows: list[int]

    @property
    def width(self) -> float:
        return float((self.upper - self.lower).mean())


@dataclass(frozen=True)
class Assessment:
    """`estimator` is the chosen model, not yet fitted. `held_out` indexes the table's rows."""

    table: Table
    held_out: Integers
    scores: dict[str, Score]
    chosen: str
    estimator: Any
    is_ordered: bool = True
    interval: Interval | None = None
    seen_rmse: float | None = None
    remote_rmse: float | None = None
    bounds: Bounds | None = None
    refutation: str | None = None


def is_curve(table: Table) -> bool:
    """A target against its clock alone is read between its points, and not forecast."""
    return list(compress(table.features, np.ptp(table.X, axis=0))) == [table.clock]
