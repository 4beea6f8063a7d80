"""Where the column names are, and where the data start, among the first rows of a file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile, zip_longest

from liplearn.files.tables.cells import Rows, data_sample, list_rows, name_key
from liplearn.files.tables.options import FileOptions
from liplearn.files.tables.spelling import SWITCHES, looks_numeric

MOST_ROWS_OF_UNITS = 3
# What a failed reading or a mistyped number looks like. Units such as 1/s and 10^3 do not.
NO_UNIT = re.compile(
    r"(?i:nan|n/a|null|missing|-?inf|err(or)?)|NA|#\w.*|[-+<>]?[\d.,]+[^\d/^*]?\d*"
)


@dataclass(frozen=True)
class Header:
    names: list[str] | None
    rows_before_data: int
    notes: tuple[str, ...]


def find_header(head: Rows, asked: Sequence[str], options: FileOptions) -> Header:
    """The header is the row that names the columns asked for, or else the text above the data."""
    if not any(map(any, head)):
        raise ValueError("it is empty")
    leading = _count_leading_text(head, options.missing)
    if options.header is None:
        row = row_that_names(head, asked) or _row_that_covers_the_data(head, leading)
    elif options.header > len(head):
        raise ValueError(f"the header is given as row {options.header}, past the last row")
    else:
        row = options.header
    if not row and options.header is None:
        _refuse_counting_row(head, leading)

    title = [
        number for number, cells in enumerate(head[: row - 1 if row else leading], 1) if any(cells)
    ]
    notes: tuple[str, ...] = ()
    if title:
        notes += (f"Left out as a title: the text down to row {title[-1]}.",)
    if not row:
        return Header(None, leading, notes)
    first, *others = head[row - 1] or [""]
    # numpy.savetxt writes its header as a comment.
    if units := _rows_of_units(head, row, options.missing):
        notes += (f"Left out as units: {list_rows(units)}.",)
    return Header([first.removeprefix("# "), *others], max([row, *units]), notes)


def _rows_of_units(head: Rows, header: int, markers: Sequence[str]) -> list[int]:
    """The rows under the header that have words where the rows below have numbers."""
    numeric, units = _numeric_columns(head[header:]), []
    for number, row in enumerate(head[header : header + MOST_ROWS_OF_UNITS], header + 1):
        if not any(row):
            continue
        cells = [row[at] for at in numeric if at < len(row) and row[at]]
        # 1 is the unit of a ratio.
        named = [cell for cell in cells if cell != "1"]
        if len(named) <= (len(cells) - len(named)) or any(
            looks_numeric(c) or c in markers or c.lower() in SWITCHES or NO_UNIT.fullmatch(c)
            for c in named
        ):
            break
        units.append(number)
    return units


def row_that_names(head: Rows, asked: Sequence[str]) -> int:
    """The number of the fullest row that holds a name asked for, or 0."""
    keys = {name_key(name) for name in asked if not looks_numeric(name)}
    naming = [
        number
        for number, row in enumerate(head, 1)
        if any(name_key(cell.removeprefix("# ")) in keys for cell in row if cell)
    ]
    return max(naming, key=lambda number: _count_names(head[number - 1]), default=0)


def _count_names(row: Sequence[str]) -> float:
    """A number can be a name too, but is less likely to be."""
    return sum(0.5 if looks_numeric(cell) else 1 for cell in row if cell)


def _numeric_columns(head: Rows) -> list[int]:
    columns = zip_longest(*data_sample(head), fillvalue="")
    return [
        at for at, cells in enumerate(columns) if 2 * sum(map(looks_numeric, cells)) > len(cells)
    ]


def _count_leading_text(head: Rows, markers: Sequence[str]) -> int:
    numeric = _numeric_columns(head)

    def is_text(row: Sequence[str]) -> bool:
        cells = [row[at] for at in numeric if at < len(row) and row[at]]
        return not any(looks_numeric(cell) or cell in markers for cell in cells)

    return len(list(takewhile(is_text, head)))


def _row_that_covers_the_data(head: Rows, leading: int) -> int:
    needed = max(len(_numeric_columns(head)), 1)
    filled = [sum(map(bool, row)) for row in head[:leading]]
    # pandas leaves the name of its index column empty.
    covering = [
        number
        for number, count in enumerate(filled, 1)
        if count and count + (not head[number - 1][0]) >= needed
    ]
    return max(covering, key=lambda number: filled[number - 1], default=0)


def _refuse_counting_row(head: Rows, leading: int) -> None:
    first = [cell for cell in head[leading] if cell] if leading < len(head) else []
    counts = [[str(start + at) for at in range(len(first))] for start in (0, 1)]
    if len(first) > 2 and first in counts:
        raise ValueError(
            f"row {leading + 1} counts the columns, so it may be names or data. "
            f"Set the option header to {leading + 1} for names, or to 0 for data"
        )
