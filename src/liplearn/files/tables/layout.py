"""The columns and rows of a file that hold anything, and the column that a name asks for."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
import pandas as pd

from liplearn.arrays import Integers
from liplearn.files.tables.cells import Cells, name_key, quoted
from liplearn.files.tables.columns import Column
from liplearn.files.tables.spelling import Spelling, find_decimal_mark


def filled_columns(cells: Cells, fitted: Spelling) -> tuple[list[Column], Integers]:
    """The columns with a name or a value, without blank rows, and the numbers of inner ones."""
    names = list(cells.names or [])
    body = cells.body.set_axis(range(cells.body.shape[1]), axis=1)
    body = body.reindex(columns=range(max(len(names), body.shape[1])))
    names += [""] * (body.shape[1] - len(names))
    decimal = cells.decimal or _decimal_mark_of_text(body) or fitted.decimal
    columns = [
        Column(
            name or str(at + 1), body[at], decimal, bool(name or not cells.names), fitted.date_start
        )
        for at, name in enumerate(names)
    ]
    columns = [c for c, name in zip(columns, names, strict=True) if name or not c.is_empty().all()]
    is_blank = np.ones(len(body), bool)
    # Numbers first, since they are quick to test and mostly settle it.
    for column in sorted(columns, key=lambda column: column.is_text):
        is_blank[is_blank] = column.rows(is_blank).is_empty()
    # Files that were joined keep their headers.
    if cells.names and all(column.is_text for column in columns):
        is_blank |= np.all([c.text == c.name for c in columns if c.is_named], axis=0)
    if is_blank.all():
        raise ValueError("it has no data rows")
    is_inner = np.zeros(len(body), bool)
    is_inner[slice(*np.flatnonzero(~is_blank)[[0, -1]])] = True
    # In a single column, a blank row may be a missing value, unless one follows every row.
    if len(columns) == 1 and (is_inner.sum() < 6 or not is_blank[is_inner][1::2].all()):
        is_blank &= ~is_inner
    return [c.rows(~is_blank) for c in columns], body.index[is_blank & is_inner].to_numpy()


def find_columns(names: Sequence[str], columns: Sequence[Column]) -> list[Column]:
    """`a,b` asks for two columns, unless one has that name."""
    lists = ([name] if any(_matches(name, columns)) else name.split(",") for name in names)
    return [find_column(name, columns) for name in chain.from_iterable(lists)]


def find_column(name: str, columns: Sequence[Column]) -> Column:
    for matches in _matches(name, columns):
        if len(matches) > 1:
            raise ValueError(f"{len(matches)} columns are called {name!r}. Give each its own name")
        if matches:
            return matches[0]
    raise ValueError(
        f"it has no column {name!r}. Its columns are {quoted(c.name for c in columns)}"
    )


def _matches(name: str, columns: Sequence[Column]) -> Iterator[list[Column]]:
    yield [column for column in columns if column.name == name]
    yield [column for column in columns if name_key(column.name) == name_key(name)]
    yield [column for column in columns if str(column.cells.name + 1) == name]


def _decimal_mark_of_text(body: pd.DataFrame) -> str | None:
    columns = (Column("", body[at], None) for at in body)
    written = (c.cells.unique() for c in columns if c.is_text and c.is_mostly_numbers)
    return find_decimal_mark(c.strip() for c in chain.from_iterable(written) if isinstance(c, str))
