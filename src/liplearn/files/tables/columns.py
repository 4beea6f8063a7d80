"""One column of cells as numbers."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from liplearn.arrays import Booleans, Floats
from liplearn.files.tables.cells import STRAY_QUOTE, UNSAVED_FORMULA, name_key
from liplearn.files.tables.spelling import (
    GROUPED,
    SWITCHES,
    TWO_READINGS,
    looks_numeric,
    parse_number,
)

SAMPLE_CELLS = 1_000
SINGLE_PRECISION = float(np.finfo(np.float32).eps)


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: pd.Series
    """Indexed by row number, and named by the column's position."""
    decimal: str | None
    is_named: bool = True
    """False if the file has a header, and that skips this column."""
    date_start: str | None = None
    """As in `Spelling`, for dates that can be read in several ways."""

    def rows(self, kept: Booleans) -> Self:
        return self if kept.all() else replace(self, cells=self.cells[kept])

    def place(self, at: int | np.integer[Any]) -> str:
        return f"row {self.cells.index[at]}, column {self.name!r}"

    @property
    def is_text(self) -> bool:
        return self.cells.dtype.kind not in "fiubM"

    @cached_property
    def text(self) -> NDArray[np.object_]:
        return _as_text(self.cells)

    @cached_property
    def sample(self) -> NDArray[np.object_]:
        # An odd step, so that cells that alternate are both seen.
        return _as_text(self.cells.iloc[:: len(self.cells) // SAMPLE_CELLS | 1])

    def is_empty(self) -> Booleans:
        return np.asarray(self.text == "" if self.is_text else self.cells.isna())

    @cached_property
    def is_mostly_numbers(self) -> bool:
        if not self.is_text:
            return self.cells.dtype.kind != "M" and bool(self.cells.notna().mean() > 0.5)
        # A formula is wanted like the number that it lacks, and so is reported.
        return self._is_switch or self._mostly(lambda c: looks_numeric(c) or c == UNSAVED_FORMULA)

    @cached_property
    def has_percent_signs(self) -> bool:
        return self.is_text and any(c.endswith("%") and looks_numeric(c) for c in self.sample)

    @cached_property
    def values(self) -> Floats:
        """NaN for a cell that is no finite number, or that could be either of two."""
        if self.is_text:
            codes, cells = pd.factorize(self.cells.to_numpy(object))
            values = np.append(self._parse(cells), np.nan)[codes]
        elif self.cells.dtype.kind == "M":
            values = np.full(len(self.cells), np.nan)
        else:
            values = self.cells.to_numpy(float, na_value=np.nan)
        return np.where(np.isinf(values), np.nan, values) if np.isinf(values).any() else values

    def holds(self, markers: Sequence[str]) -> Booleans:
        """Where a cell is one of the markers."""
        found = np.zeros(len(self.cells), bool)
        if not markers:
            return found
        for number in marker_numbers(self.name, markers, self.decimal or "."):
            found |= is_same(self.values, number)
        unread = np.isnan(self.values)
        found[unread] = pd.Series(_as_text(self.cells[unread])).isin(_own(self.name, markers))
        return found

    def refuse(self, faulty: Booleans, expected: str = "finite number") -> None:
        if not faulty.any():
            return
        cell, count = _as_text(self.cells[faulty].iloc[:1])[0], faulty.sum()
        more = f", like {count - 1:,} more of that column" if count > 1 else ""
        remedy = f"Correct it, or set the option missing to {cell[:40]!r} to leave such rows out"
        if not cell:
            fault = "the cell is empty"
        elif cell == UNSAVED_FORMULA:
            fault = "the formula has no saved value"
            remedy = "Open the workbook in a spreadsheet program, and save it again"
        elif STRAY_QUOTE in cell:
            fault, remedy = "the cell has a stray quotation mark", "Write the value in its place"
        elif not looks_numeric(cell) or not self.is_mostly_numbers:
            fault = f"{cell[:40]!r} is no {expected}"
        elif TWO_READINGS.fullmatch(cell):
            fault = f"{cell!r} may have a decimal mark or a mark of thousands"
            remedy = (
                "Write it like the others"
                if self.decimal
                else "Set the option decimal to the file's decimal mark, ',' or '.'"
            )
        elif np.isfinite(parse_number(cell, self.decimal or ".")):
            fault = f"{cell!r} stands in a column that is partly percentages"
            remedy = "Give all of its numbers a % sign, or none"
        else:
            fault = f"{cell!r} is no number with the decimal mark {self.decimal or '.'!r}"
            remedy = "Correct it, or set the option decimal"
        raise ValueError(f"{self.place(faulty.argmax())}: {fault}{more}. {remedy}")

    @cached_property
    def _is_switch(self) -> bool:
        return self._mostly(lambda cell: cell.lower() in SWITCHES)

    def _mostly(self, holds: Callable[[str], bool]) -> bool:
        return 2 * sum(map(holds, self.sample)) > len(self.sample)

    def _parse(self, cells: NDArray[np.object_]) -> Floats:
        decimal, switches = self.decimal or ".", SWITCHES if self._is_switch else {}

        def parse(cell: object) -> float:
            if isinstance(cell, int | float) and not isinstance(cell, bool):
                return cell
            text = str(cell).strip()
            return (
                switches[text.lower()] if text.lower() in switches else parse_number(text, decimal)
            )

        values = np.fromiter(map(parse, cells), float, len(cells))
        written = np.flatnonzero([isinstance(cell, str) for cell in cells] & np.isfinite(values))
        text = [cell.strip() for cell in cells[written]]
        values[written[self._in_doubt(text, values[written])]] = np.nan
        return values

    def _in_doubt(self, text: list[str], values: Floats) -> Booleans:
        """Numbers whose spelling disagrees with the rest of their column."""
        joined, doubt = "\n".join(text), np.zeros(len(text), bool)
        if "%" in joined:
            is_percentage = np.array([cell.endswith("%") for cell in text])
            if 2 * is_percentage.sum() >= len(text):
                doubt |= ~is_percentage & (values != 0)
            else:
                doubt |= is_percentage
        for mark in {".": ",", ",": ".", None: ".,"}[self.decimal]:
            if mark in joined and not self._marks_thousands(text):
                doubt |= [mark in c and bool(TWO_READINGS.fullmatch(c)) for c in text]
        return doubt

    def _marks_thousands(self, text: list[str]) -> bool:
        """A lone 1.234 among 1,5 and 2,25, or beside 5678, is more likely a slip."""
        if self.decimal is None:
            return False
        grouped = list(filter(GROUPED[self.decimal].fullmatch, text))
        return (
            len(grouped) > 2
            or not all(map(TWO_READINGS.fullmatch, grouped))
            or not any(self.decimal in cell or re.search("[0-9]{4}", cell) for cell in text)
        )


def marker_numbers(name: str, markers: Sequence[str], decimal: str) -> list[float]:
    """The markers of that column that are numbers, with either decimal mark."""
    readings = (
        [parse_number(m, mark) for mark in (decimal, ".", ",")] for m in _own(name, markers)
    )
    return [number for each in readings for number in list(filter(np.isfinite, each))[:1]]


def _own(name: str, markers: Sequence[str]) -> list[str]:
    """`name=-999` is a marker for that column alone."""
    parts = (marker.rpartition("=") for marker in markers)
    return [*markers, *(marker for its, _, marker in parts if name_key(its) == name_key(name))]


def is_same(values: Floats, number: float) -> Booleans:
    """To single precision, in which a marker such as -999.9 may once have been stored."""
    return np.asarray(np.abs(values - number) <= SINGLE_PRECISION * abs(number))


def _as_text(cells: pd.Series) -> NDArray[np.object_]:
    filled = cells.to_numpy(object, na_value="")
    text = filled if isinstance(cells.dtype, pd.StringDtype) else map(str, filled)
    return np.fromiter(map(str.strip, text), object, len(filled))
