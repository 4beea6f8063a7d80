"""The columns that a fit needs, from any file that can be read."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mode

import numpy as np

from liplearn.arrays import Booleans, Floats, Integers
from liplearn.files.tables.cells import list_rows, quoted
from liplearn.files.tables.clocks import Clock, as_clock, is_counter, main_clock
from liplearn.files.tables.columns import Column
from liplearn.files.tables.dates import find_date_start
from liplearn.files.tables.far_values import find_wild_rows
from liplearn.files.tables.formats import read_cells
from liplearn.files.tables.layout import filled_columns, find_column, find_columns
from liplearn.files.tables.options import FileOptions
from liplearn.files.tables.order import (
    FileRows,
    counting_clock,
    find_order,
    refuse_mixed_series,
    refuse_two_readings,
    report_unread_clocks,
    split_experiments,
)
from liplearn.files.tables.spelling import Spelling, looks_numeric
from liplearn.files.tables.summaries import (
    closing_remarks,
    labelled_summaries,
    unlabelled_summaries,
)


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
    clock: str | None = None
    """The file's clock, be it an input or not. Each experiment's rows are then in its order."""
    spelling: Spelling = field(default_factory=Spelling)


def read_table(
    path: Path,
    target: str | None,
    inputs: Sequence[str] | None = None,
    *,
    experiment: str | None = None,
    options: FileOptions | None = None,
    is_series: bool = False,
    to_predict: bool = False,
    numeric_clocks_are_inputs: bool = False,
    fitted: Spelling | None = None,
) -> Table:
    """Read the named or numbered columns. Without `inputs`, take the other measured ones.

    With `is_series`, runs also start at gaps of the clock and at blank rows. With `to_predict`,
    the target may be empty, and only the option `missing` leaves a row out. Where the file's own
    spelling leaves a doubt, that of the `fitted` file decides.

    Raises ValueError, naming the file, for anything that cannot be read without a guess.
    """
    options, fitted = options or FileOptions(), fitted or Spelling()
    asked = [name for name in (target, *(inputs or ()), experiment) if name is not None]
    with naming_the_file(path):
        cells = read_cells(path, asked, options, may_guess=fitted.decimal != ",")
        notes = list(cells.notes)
        columns, blank_rows = filled_columns(cells, fitted)
        if len(blank_rows):
            notes.append(f"Skipped as blank or as a repeated header: {list_rows(blank_rows)}.")
        columns = _without_summaries(columns, to_predict, notes)
        row_numbers = columns[0].cells.index.to_numpy()
        output = None if target is None else find_column(target, columns)
        labels = None if experiment is None else find_column(experiment, columns)
        experiments = split_experiments(labels, len(row_numbers))
        has_order = labels is not None or not cells.is_grid
        is_series &= has_order

        others = [column for column in columns if column not in (output, labels)]
        clocks = {
            c: k for c in others if (k := as_clock(c, experiments, options.missing, is_series))
        }
        counters = [c for c in others if c not in clocks and is_counter(c, experiments)]
        clock = main_clock(list(clocks.values()), experiments)
        if inputs is None:
            last_resort = [] if is_series else list(clock.columns) if clock else counters
            unused = [c for c in clocks if not (numeric_clocks_are_inputs and c.is_mostly_numbers)]
            features = _default_inputs(others, unused, counters, last_resort, notes)
        else:
            features = find_columns(inputs, columns)
        needed = [*features, output] if output else features
        names = [column.name for column in (*needed, labels) if column]
        if repeated := {name for name in names if names.count(name) > 1}:
            raise ValueError(
                f"the column {min(repeated)!r} would be used twice, or two share its name"
            )

        values = np.empty((len(row_numbers), len(needed)), order="F")
        is_missing = np.zeros(len(row_numbers), bool)
        for at, column in enumerate(needed):
            may_be_empty = to_predict and column is output
            markers = [*options.missing, ""] if may_be_empty else options.missing
            values[:, at], marked = _numbers(column, clocks.get(column), markers)
            is_missing |= marked & (not may_be_empty)
        for name, column, numbers in zip([*(inputs or ()), target], needed, values.T, strict=False):
            if name and name in fitted.percentages and not column.has_percent_signs:
                # A workbook stores 20% as 0.2. Its numbers are in doubt if nearer 100 times those.
                limit = 0 if cells.is_text else 10 * fitted.percentages[name]
                _refuse_plain_numbers(column, np.abs(numbers) > limit)
        for column in clock.columns if clock and (is_series or not to_predict) else ():
            is_missing |= column.holds(options.missing) & np.isnan(clocks[column].readings[0])
        if is_missing.all():
            raise ValueError("every row has a missing value")
        if is_missing.any():
            notes.append(f"Left out for a missing value: {list_rows(row_numbers[is_missing])}.")

        if clock and is_series and labels is None:
            refuse_mixed_series(clock, [column for column in others if column not in clocks])
        guide = clock or (counting_clock(counters, experiments) if is_series else None)
        if clock is None:
            notes += report_unread_clocks(others, must_rise=is_series and guide is None)
        file = FileRows(row_numbers, blank_rows, is_missing, experiments, labels)
        try:
            order = find_order(guide, file, is_series)
        except ValueError:
            if is_series or not to_predict:
                raise
            # Each row is predicted by itself, so their order is not worth a refusal.
            order = find_order(None, file, is_series)
        notes += order.notes
        if not to_predict:
            measured = [column for column in needed if column not in clocks]
            rows = order.rows[~is_missing[order.rows]]
            in_time_order = is_series or clock is not None
            is_missing[find_wild_rows(measured, rows, options.real, in_time_order, notes)] = True

        is_kept = ~is_missing[order.rows]
        starts = (order.starts | np.r_[False, ~is_kept[:-1]])[is_kept]
        kept = order.rows[is_kept]
        return Table(
            features=tuple(names[: len(features)]),
            target=output.name if output else None,
            X=np.ascontiguousarray(values[kept, : len(features)]),
            y=values[kept, len(features) :].ravel(),
            row_numbers=row_numbers[kept],
            runs=np.cumsum(starts) - 1 if has_order else None,
            rows_read=len(row_numbers),
            notes=tuple(notes),
            clock=clock.name if clock else None,
            spelling=_spelling(needed, values, list(clocks.values())),
        )


@contextmanager
def naming_the_file(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror or error}.") from None
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path}: {str(error).strip().removesuffix('.')}.") from None


def _spelling(needed: list[Column], values: Floats, clocks: list[Clock]) -> Spelling:
    starts = {find_date_start(c.columns[0], times) for c in clocks for times in c.readings} - {None}
    percentages = {
        column.name: float(np.nanmax(np.abs(numbers), initial=0))
        for column, numbers in zip(needed, values.T, strict=True)
        if column.has_percent_signs
    }
    decimal = needed[0].decimal if needed else None
    return Spelling(decimal, starts.pop() if len(starts) == 1 else None, percentages)


def _refuse_plain_numbers(column: Column, is_in_doubt: Booleans) -> None:
    if is_in_doubt.any():
        at = is_in_doubt.argmax()
        raise ValueError(
            f"{column.place(at)}: {column.text[at]!r} may be a percentage or a fraction, since the "
            "fitted file has % signs in that column. Write these numbers with a % sign too"
        )


def _without_summaries(columns: list[Column], to_predict: bool, notes: list[str]) -> list[Column]:
    if to_predict:
        if (is_summary := labelled_summaries(columns)).any():
            rows = list_rows(columns[0].cells.index[is_summary])
            notes.append(f"Kept, though labelled as totals or other statistics: {rows}.")
        return columns
    for find, kind in (
        (closing_remarks, "remarks"),
        (labelled_summaries, "totals or other statistics"),
        (unlabelled_summaries, "totals or means of other rows"),
    ):
        if (is_found := find(columns)).any():
            notes.append(f"Left out as {kind}: {list_rows(columns[0].cells.index[is_found])}.")
            columns = [column.rows(~is_found) for column in columns]
    return columns


def _default_inputs(
    columns: list[Column],
    clocks: list[Column],
    counters: list[Column],
    last_resort: list[Column],
    notes: list[str],
) -> list[Column]:
    rest = [column for column in columns if column not in clocks + counters]
    features = [column for column in rest if column.is_named and column.is_mostly_numbers]
    if not any(np.nanmax(column.values) > np.nanmin(column.values) for column in features):
        features += last_resort
    for column in [c for c in rest if c.is_named and c not in features]:
        others = [cell for cell in column.sample if not looks_numeric(cell)]
        if 0 < len(others) < len(column.sample):
            rest.remove(column)
            notes.append(
                f"Left out of the inputs, since half or more of its cells are no numbers, such as "
                f"{mode(others)[:40]!r}: {column.name!r}. To use its numbers, name it among the "
                "inputs, and set the option missing to what the other cells hold."
            )
    kinds = {"clocks": clocks, "row counters": counters, "text, mostly empty or unnamed": rest}
    for kind, of_kind in kinds.items():
        if left_out := [column.name for column in of_kind if column not in features]:
            notes.append(f"Left out of the inputs as {kind}: {quoted(left_out)}.")
    return features


def _numbers(
    column: Column, clock: Clock | None, markers: Sequence[str]
) -> tuple[Floats, Booleans]:
    """The values, and where one is marked as missing. Any other cell must have a value."""
    marked = column.holds(markers)
    if clock and len(clock.readings) > 1:
        refuse_two_readings(clock)
    values = clock.readings[0] if clock else column.values
    is_dated = clock and not column.is_mostly_numbers
    column.refuse(np.isnan(values) & ~marked, "date or time" if is_dated else "finite number")
    return np.where(marked, np.nan, values), marked
