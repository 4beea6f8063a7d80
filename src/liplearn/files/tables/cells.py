"""The cells of a file, before any column is chosen, and how names and rows are told to a user."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pandas as pd

from liplearn.arrays import Integers

HEAD_ROWS = 200
# Stands in for a quotation mark that opens no quoted cell.
STRAY_QUOTE = "″"
UNSAVED_FORMULA = "#UNSAVED!"

Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Cells:
    """A file's data rows, indexed by their row number in the file, under their column names."""

    body: pd.DataFrame
    names: Sequence[str] | None
    decimal: str | None = None
    """None if neither the user nor the first rows settle it."""
    notes: tuple[str, ...] = ()
    is_grid: bool = False
    is_text: bool = False


def name_key(name: str) -> str:
    """A name without what a typist cannot see or does not mind: case and the form of accents."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def words(name: str) -> list[str]:
    """
    >>> words("sampleID"), words("Time_2 (s)")
    (['sample', 'id'], ['time', 's'])
    """
    return re.findall(r"[^\W\d_]+|#", name_key(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))


def quoted(names: Iterable[str]) -> str:
    """For a message. The quoting also keeps control characters from reaching a terminal."""
    return ", ".join(map(repr, names))


def list_rows(numbers: Sequence[int] | Integers) -> str:
    shown = ", ".join(map(str, numbers[:5]))
    if len(numbers) == 1:
        return f"row {shown}"
    return f"rows {shown}" + (f" and {len(numbers) - 5:,} more" if len(numbers) > 5 else "")


def data_sample(head: Rows) -> Rows:
    """The later half of the filled rows, which is past any title and header."""
    filled = [row for row in head if any(row)]
    return filled[len(filled) // 2 :]
