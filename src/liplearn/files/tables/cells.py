"""The cells of a file, before any column is chosen, and what counts as a number or a name."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pandas as pd

HEAD_ROWS = 200

Rows = Sequence[Sequence[str]]

# Digits in groups, as in 1,234.5 or 1 234,5, look like a number but are never read as one.
NUMBER_LIKE = re.compile(
    r"[-+−]?(?:[0-9]+(?:[.,][0-9]*(?:[eE][-+]?[0-9]+)?|[eE][-+]?[0-9]+)?"
    r"|[.,][0-9]+(?:[eE][-+]?[0-9]+)?"
    r"|[0-9]{1,3}(?:[.,'\u00a0\u202f][0-9]{3})+(?:[.,][0-9]+)?)"
)
_THOUSANDS = re.compile(r"[-+−]?[1-9][0-9]{0,2}[.,][0-9]{3}")


@dataclass(frozen=True)
class Cells:
    """A file's data rows, indexed by their row number in the file, under their column names."""

    body: pd.DataFrame
    names: Sequence[str] | None
    decimal: str = "."
    notes: tuple[str, ...] = ()
    is_grid: bool = False


def looks_numeric(cell: str) -> bool:
    return NUMBER_LIKE.fullmatch(cell) is not None


def name_key(name: str) -> str:
    """A name without what a typist cannot see or does not mind: case and the form of accents."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


def quoted(names: Iterable[str]) -> str:
    """For a message. The quoting also keeps control characters from reaching a terminal."""
    return ", ".join(map(repr, names))


def data_sample(head: Rows) -> Rows:
    """The later half of the filled rows, which is past any title and header."""
    filled = [row for row in head if any(row)]
    return filled[len(filled) // 2 :]


def find_decimal_mark(rows: Rows) -> str:
    """The commoner mark, among the numbers in which it cannot be a mark of thousands."""
    telling = [
        cell
        for row in rows
        for cell in row
        if looks_numeric(cell) and not _THOUSANDS.fullmatch(cell)
    ]
    marks = [re.sub(r"[^.,]", "", cell)[-1:] for cell in telling]
    return "," if marks.count(",") > marks.count(".") else "."
