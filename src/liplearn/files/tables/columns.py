"""One column of cells as numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from liplearn.arrays import Booleans, Floats
from liplearn.files.tables.cells import NUMBER_LIKE, looks_numeric

SAMPLE_CELLS = 10_000


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: pd.Series
    decimal: str

    def is_empty(self) -> Booleans:
        empty = self.cells.isna() if self._is_parsed() else self.text() == ""
        return np.asarray(empty)

    def is_mostly_numbers(self) -> bool:
        spread = self.cells.iloc[:: 1 + len(self.cells) // SAMPLE_CELLS]
        numeric = (
            spread.notna() if self._is_parsed() else _as_text(spread).str.fullmatch(NUMBER_LIKE)
        )
        return bool(numeric.mean() > 0.5)

    def text(self) -> pd.Series:
        return _as_text(self.cells)

    def numbers(self, markers: Sequence[str]) -> tuple[Floats, Booleans]:
        """The values and where one is marked as missing. Any other cell must be a finite number."""
        values = _parse(self.cells, self.decimal) if not self._is_parsed() else self.cells
        values = np.asarray(values, dtype=float)
        marked = np.isin(
            values, _parse(pd.Series([m.replace(",", ".") for m in markers], dtype=object), ".")
        )
        unread = ~np.isfinite(values)
        marked[unread] |= _as_text(self.cells[unread]).isin(markers).to_numpy()
        if (faulty := unread & ~marked).any():
            raise ValueError(self._describe_fault(faulty))
        return values, marked

    def _is_parsed(self) -> bool:
        return self.cells.dtype.kind in "fiu"

    def _describe_fault(self, faulty: Booleans) -> str:
        cells = _as_text(self.cells[faulty])
        cell = cells.iloc[0]
        place = f"row {cells.index[0]}, column {self.name!r}"
        more = f", like {len(cells) - 1:,} more of that column" if len(cells) > 1 else ""
        if looks_numeric(cell) and set(cell) & set(",.'\u00a0\u202f"):
            return (
                f"{place}: {cell!r} is no number with the decimal mark {self.decimal!r}{more}. "
                "Save the file without marks of thousands, or set the option decimal"
            )
        fault = f"{cell[:40]!r} is no finite number" if cell else "the cell is empty"
        return (
            f"{place}: {fault}{more}. Correct it, or set the option missing to {cell[:40]!r} "
            "to leave such rows out"
        )


def _as_text(cells: pd.Series) -> pd.Series:
    return cells.astype(object).where(cells.notna(), "").astype(str).str.strip()


def _parse(cells: pd.Series, decimal: str) -> Floats:
    """NaN for a cell that is no number. Cells that are numbers already keep their value."""
    marks = {"−": "-", "_": "?"} | ({",": ".", ".": "?"} if decimal == "," else {})
    spelling = str.maketrans(marks)

    def parse(cell: object) -> float:
        try:
            return float(cell.translate(spelling) if isinstance(cell, str) else str(cell))
        except ValueError:
            return np.nan

    return np.fromiter(map(parse, cells), float, len(cells))
