"""How far each stored value may be from the one that was measured."""

from typing import Self

import numpy as np

from liplearn.arrays import Floats, Integers

type Coarse = dict[int, type[np.float16] | type[np.float32]]
"""The columns that came in less than double precision, counting those of X and then of y."""

ULP = 2.0**-52
DOUBLE_ERROR = 8 * ULP  # values in double precision have mostly been through some arithmetic


class Rounding:
    """The precision in which each run of rows came."""

    def __init__(self, coarse: Coarse) -> None:
        self.runs = [(0, coarse)]

    def with_run(self, first_row: int, coarse: Coarse) -> Self:
        if coarse == self.runs[-1][1]:
            return self
        return self.from_runs([*self.runs, (first_row, coarse)])

    def without(self, rows: Integers) -> Self:
        """Of the rows that are left when these, which are sorted, are deleted."""
        return self.from_runs([(at - int(rows.searchsorted(at)), kinds) for at, kinds in self.runs])

    @classmethod
    def from_runs(cls, runs: list[tuple[int, Coarse]]) -> Self:
        rounding = cls({})
        rounding.runs = runs
        return rounding

    def coarsest(self, columns: int) -> Floats:
        """Each column's largest relative error, and its largest error near 0, in two rows."""
        errors = np.array([[DOUBLE_ERROR], [0]]).repeat(columns, axis=1)
        for column, kind in {pair for _, coarse in self.runs for pair in coarse.items()}:
            limits = np.finfo(kind)
            errors[:, column] = np.fmax(errors[:, column], [limits.eps, limits.smallest_subnormal])
        return errors

    def errors(self, sizes: Floats, first_row: int) -> Floats:
        """Bounds on the rounding errors from `first_row` on, given the sizes of those values."""
        errors, stop = DOUBLE_ERROR * sizes, None
        for run_start, coarse in reversed(self.runs):
            start = max(run_start - first_row, 0)
            for column, kind in coarse.items():
                limits, cells = np.finfo(kind), (slice(start, stop), column)
                errors[cells] = limits.eps * np.maximum(sizes[cells], limits.smallest_normal)
            if not (stop := start):
                break
        return errors
