"""The columns that a fit needs, from any file that can be read."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from liplearn.arrays import Booleans, Floats, Integers
from liplearn.files.tables.cells import Cells, name_key, quoted
from liplearn.files.tables.columns import Column
from liplearn.files.tables.options import FileOptions, check_bytes
from liplearn.files.tables.text import read_text


@dataclass(frozen=True)
class Table:
    """The usable rows of a file. `notes` name everything that was left out."""

    features: tuple[str, ...]
    target: str | None
    X: Floats
    y: Floats
    row_numbers: Integers
    runs: Integers | None
    """Equal along each unbroken stretch of one experiment. None if the rows have no order."""
    rows_read: int
    notes: tuple[str, ...]


def read_table(
    path: Path,
    target: str | None,
    inputs: Sequence[str] | None = None,
    *,
    experiment: str | None = None,
    options: FileOptions | None = None,
    target_may_be_empty: bool = False,
) -> Table:
    """Read the named or numbered columns. Without `inputs`, take every other column of numbers.

    Raises ValueError, naming the file, for anything that cannot be read without a guess.
    """
    options = options or FileOptions()
    asked = [name for name in (target, *(inputs or ()), experiment) if name is not None]
    with naming_the_file(path):
        cells = _read_cells(path, asked, options)
        return _select(cells, target, inputs, experiment, options, target_may_be_empty)


@contextmanager
def naming_the_file(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror or error}.") from None
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path}: {str(error).strip().removesuffix('.')}.") from None


def _read_cells(path: Path, asked: Sequence[str], options: FileOptions) -> Cells:
    check_bytes(path.stat().st_size)
    if not path.is_file():
        raise ValueError("it is not a regular file")
    # The readers of workbooks and NetCDF are slow to import.
    match path.suffix.lower():
        case ".xlsx" | ".xlsm":
            from liplearn.files.tables.workbook import read_workbook

            return read_workbook(path, asked, options)
        case ".nc" | ".nc4" | ".cdf":
            from liplearn.files.tables.netcdf import read_netcdf

            return read_netcdf(path, asked)
        case ".xls" | ".ods" | ".numbers":
            raise ValueError("this kind of workbook cannot be read. Save it as xlsx or CSV")
    return read_text(path, asked, options)


def _select(
    cells: Cells,
    target: str | None,
    inputs: Sequence[str] | None,
    experiment: str | None,
    options: FileOptions,
    target_may_be_empty: bool,
) -> Table:
    columns, unnamed, blank_rows = _filled_columns(cells)
    notes = list(cells.notes)
    if blank_rows:
        notes.append(f"Skipped as blank: {_list_rows(blank_rows)}.")
    outputs = [] if target is None else [_find(target, columns)]
    labels = [] if experiment is None else [_find(experiment, columns)]
    if inputs is None:
        others = [column for column in columns if column not in outputs + labels]
        features = [c for c in others if c not in unnamed and c.is_mostly_numbers()]
        if left_out := [column.name for column in others if column not in features]:
            notes.append(f"Left out as text, dates, mostly empty or unnamed: {quoted(left_out)}.")
    else:
        features = [_find(name, columns) for name in _split_lists(inputs, columns)]
    names = [column.name for column in features + outputs + labels]
    if repeated := {name for name in names if names.count(name) > 1}:
        raise ValueError(f"the column {min(repeated)!r} would be used twice, or two share its name")

    row_numbers = columns[0].cells.index.to_numpy()
    values = np.empty((len(row_numbers), len(features + outputs)))
    is_missing = np.zeros(len(row_numbers), bool)
    for at, column in enumerate(features + outputs):
        if target_may_be_empty and column in outputs:
            values[:, at], marked = column.numbers([*options.missing, ""])
            values[marked, at] = np.nan
        else:
            values[:, at], marked = column.numbers(options.missing)
            is_missing |= marked
    if is_missing.all():
        raise ValueError("every row has a missing value")
    if is_missing.any():
        notes.append(f"Left out for a missing value: {_list_rows(row_numbers[is_missing])}.")
    _refuse_totals(values[~is_missing], row_numbers[~is_missing])

    runs = _number_runs(labels, is_missing)
    kept = np.flatnonzero(~is_missing)
    kept = kept[np.argsort(runs[kept], kind="stable")]
    return Table(
        features=tuple(names[: len(features)]),
        target=outputs[0].name if outputs else None,
        X=values[kept, : len(features)],
        y=values[kept, len(features) :].ravel(),
        row_numbers=row_numbers[kept],
        runs=None if cells.is_grid and not labels else runs[kept],
        rows_read=len(row_numbers),
        notes=tuple(notes),
    )


def _filled_columns(cells: Cells) -> tuple[list[Column], list[Column], list[int]]:
    """The columns with a name or a value, those that the header skips, and inner blank rows."""
    names = list(cells.names or [])
    body = cells.body.set_axis(range(cells.body.shape[1]), axis=1)
    body = body.reindex(columns=range(max(len(names), body.shape[1])))
    names += [""] * (body.shape[1] - len(names))
    is_empty = np.array([Column("", body[at], cells.decimal).is_empty() for at in body])
    if is_empty.all():
        raise ValueError("it has no data rows")
    kept = [at for at, name in enumerate(names) if name or not is_empty[at].all()]
    is_blank = np.asarray(is_empty.all(axis=0))
    first, last = np.flatnonzero(~is_blank)[[0, -1]]
    body, is_blank = body.iloc[first : last + 1], is_blank[first : last + 1]
    # In a single column, a blank row may be a missing value.
    is_blank &= len(kept) > 1
    filled = body[~is_blank]
    columns = [Column(names[at] or str(at + 1), filled[at], cells.decimal) for at in kept]
    unnamed = [c for at, c in zip(kept, columns, strict=True) if cells.names and not names[at]]
    return columns, unnamed, body.index[is_blank].tolist()


def _split_lists(names: Sequence[str], columns: Sequence[Column]) -> Iterator[str]:
    """`a,b` asks for two columns, unless one has that name."""
    for name in names:
        yield from [name] if any(_matches(name, columns)) else name.split(",")


def _find(name: str, columns: Sequence[Column]) -> Column:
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


def _refuse_totals(values: Floats, row_numbers: Integers) -> None:
    last, others = values[-1], values[:-1]
    is_sum = np.isclose(last, others.sum(axis=0), rtol=1e-4, atol=0)
    if len(others) > 2 and is_sum.all() and (np.abs(last) > np.abs(others).max(axis=0)).any():
        raise ValueError(f"row {row_numbers[-1]} is the total of the rows above it. Delete it")


def _number_runs(labels: Sequence[Column], is_missing: Booleans) -> Integers:
    """Experiments count in order of appearance, and a missing row starts a new run in its own."""
    experiments = np.zeros(len(is_missing), np.int64)
    for column in labels:
        if (is_empty := column.is_empty()).any():
            row = column.cells.index[is_empty][0]
            raise ValueError(f"row {row}, column {column.name!r}: the cell is empty")
        experiments = pd.factorize(column.text())[0]
    order = np.argsort(experiments, kind="stable")
    runs = np.empty_like(experiments)
    runs[order] = experiments[order] + np.cumsum(is_missing[order])
    return runs


def _list_rows(numbers: Sequence[int] | Integers) -> str:
    shown = ", ".join(map(str, numbers[:5]))
    if len(numbers) == 1:
        return f"row {shown}"
    return f"rows {shown}" + (f" and {len(numbers) - 5:,} more" if len(numbers) > 5 else "")
