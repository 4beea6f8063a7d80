"""The rows in order of time, and the places at which a series starts again."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from liplearn.arrays import Booleans, Floats, Integers
from liplearn.files.tables.cells import STRAY_QUOTE, list_rows
from liplearn.files.tables.clocks import Clock, Experiments, is_called_id, unread_direction
from liplearn.files.tables.columns import Column
from liplearn.files.tables.steps import (
    across_midnight,
    find_gaps,
    is_falling,
    runs_one_way,
    without_daylight_saving,
)

SHORTEST_STRETCH = 4


@dataclass(frozen=True, eq=False)
class FileRows:
    numbers: Integers
    blank_numbers: Integers
    is_missing: Booleans
    experiments: Experiments
    labels: Column | None


@dataclass(frozen=True, eq=False)
class Order:
    rows: Integers
    starts: Booleans
    """For each of `rows`, whether a run starts there."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class _Timeline:
    """One experiment. `gaps` and `restarts` have a value for each step between its rows."""

    rows: Integers
    first_time: float
    gaps: Booleans
    restarts: Booleans
    repeats: int = 0
    was_shuffled: bool = False


def split_experiments(labels: Column | None, count: int) -> Experiments:
    """In order of appearance. A ditto mark repeats the label above it."""
    if labels is None:
        return [np.arange(count)]
    if (is_empty := labels.is_empty()).any():
        raise ValueError(f"{labels.place(is_empty.argmax())}: the cell is empty")
    text = pd.Series(labels.text, dtype=object)
    codes = pd.factorize(text.mask(text.isin(['"', STRAY_QUOTE])).ffill().fillna(""))[0]
    return np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])


def counting_clock(counters: Sequence[Column], experiments: Experiments) -> Clock | None:
    """A counter that mostly moves by one orders a series that has no clock."""
    for column in counters:
        steps = np.concatenate([np.diff(column.values[rows]) for rows in experiments])
        if 2 * max((steps == 1).sum(), (steps == -1).sum()) > len(steps):
            return Clock((column,), [column.values])
    return None


def find_order(clock: Clock | None, file: FileRows, is_series: bool) -> Order:
    if clock is None:
        lines = [_Timeline(r, 0, *np.zeros((2, len(r) - 1), bool)) for r in file.experiments]
    else:
        lines = _read_clock(clock, file, is_series)
        if labels := file.labels:
            # Not by appearance, which depends on how the file was sorted.
            lines.sort(key=lambda line: (line.first_time, _natural(labels.text[line.rows[0]])))
    blanks_above = np.searchsorted(file.blank_numbers, file.numbers)
    rows = np.concatenate([line.rows for line in lines])
    starts = np.concatenate([np.arange(len(line.rows)) == 0 for line in lines])
    notes = []
    if clock and any((np.diff(line.rows) < 0).any() for line in lines):
        notes.append(f"The rows were put in the order of {clock.name!r}, from old to new.")
    if not is_series:
        return Order(rows, starts, tuple(notes))

    name = clock and clock.name
    causes = {
        f"after a gap in {name!r}": [line.gaps for line in lines],
        f"where {name!r} goes back or stands still": [line.restarts for line in lines],
        "after a blank row": [_after_blanks(line, blanks_above) for line in lines],
    }
    for cause, steps in causes.items():
        is_new = np.concatenate([np.r_[False, of_one] for of_one in steps]) & ~starts
        if is_new.any():
            notes.append(
                f"The series starts again {cause}: {list_rows(file.numbers[rows[is_new]])}."
            )
        starts |= is_new
    if repeats := sum(line.repeats for line in lines):
        notes.append(
            f"{name!r} repeats in {repeats:,} rows, which are taken as steps of one series. "
            "If they belong to several, name the column that tells them apart as the experiment."
        )
    return Order(rows, starts, tuple(notes))


def refuse_mixed_series(clock: Clock, columns: Sequence[Column]) -> None:
    """Lags would mix the series of a file whose rows take turns, with the same times."""
    times = clock.readings[0]
    levels, counts = np.unique(times, return_counts=True)
    if 3 * len(levels) > 2 * len(times):
        return
    for column in columns:
        is_label = not column.is_mostly_numbers or is_called_id(column.name)
        if is_label and column.cells.nunique() == counts.max():
            pairs = pd.DataFrame({"time": times, "label": column.cells.to_numpy()})
            take_turns = (pairs.label != pairs.label.shift()).mean() > 0.5
            if take_turns and not pairs.duplicated().any():
                raise ValueError(
                    f"{clock.name!r} repeats for each {column.name!r}, as if for several series. "
                    f"Name {column.name!r} as the experiment, or give each row its own time"
                )


def report_unread_clocks(columns: Sequence[Column], must_rise: bool) -> list[str]:
    """Notes on clocks in a spelling that is not read. Lags must not run against one."""
    notes = []
    for column in columns:
        if direction := unread_direction(column):
            fault = f"{column.place(0)}: {column.text[0][:40]!r} is no date or time that is read"
            remedy = "Write it like 2024-01-31 18:00, or as a number"
            if direction < 0 and must_rise:
                raise ValueError(f"{fault}, and the newest row seems to come first. {remedy}")
            notes.append(f"Not used as a clock: {fault}. {remedy}.")
    return notes


def refuse_two_readings(clock: Clock) -> None:
    first, second = np.nan_to_num(clock.readings[:2])
    column, at = clock.columns[0], (first != second).argmax()
    raise ValueError(
        f"{column.place(at)}: {column.text[at]!r} may have the day, the month or the year first, "
        "and the other dates do not settle it. Write the dates as year-month-day, like 2024-01-31"
    )


def _read_clock(clock: Clock, file: FileRows, is_series: bool) -> list[_Timeline]:
    first, *others = (
        [_timeline(clock, times[rows], rows, file, is_series) for rows in file.experiments]
        for times in clock.readings
    )
    for other in others:
        for one, another in zip(first, other, strict=True):
            if (one.rows != another.rows).any() or (one.gaps != another.gaps).any():
                refuse_two_readings(clock)
    return first


def _timeline(
    clock: Clock, times: Floats, rows: Integers, file: FileRows, is_series: bool
) -> _Timeline:
    if is_falling(times):
        times, rows = times[::-1], rows[::-1]
    is_known = ~np.isnan(times)
    if not is_known.any():
        return _Timeline(rows, np.inf, *np.zeros((2, len(rows) - 1), bool))
    known = times[is_known]
    if clock.is_time_of_day:
        known = across_midnight(known)
    if clock.has_days:
        known = without_daylight_saving(known)
    falls = np.diff(known) < 0
    was_shuffled = SHORTEST_STRETCH * falls.sum() > len(known)
    if not is_known.all() and not runs_one_way(known):
        is_faulty = np.isin(np.arange(len(file.numbers)), rows[~is_known]) & ~file.is_missing
        for column in clock.columns[1:]:
            column.refuse(is_faulty & column.is_empty())
        clock.columns[0].refuse(is_faulty, "date or time")
        rows, is_known = rows[is_known], is_known[is_known]
    # A row without a time lies between its neighbours.
    times = np.interp(np.arange(len(rows)), np.flatnonzero(is_known), known)

    if falls.any() and not (is_series and not was_shuffled and _restarts(times)):
        order = np.argsort(times, kind="stable")
        times, rows = times[order], rows[order]
    steps = np.diff(times)
    if is_series and was_shuffled and falls.any() and (steps == 0).any():
        at = (steps == 0).argmax()
        raise ValueError(
            f"{list_rows(file.numbers[np.sort(rows[at : at + 2])])} have the same "
            f"{clock.name!r}, and the file is not in order of time. Sort it, or name the column "
            "that tells its series apart as the experiment"
        )
    gaps = find_gaps(times, clock.has_days) if is_series else np.zeros(len(steps), bool)
    # A coarse clock often repeats. In a fine one, a repeat is a hitch.
    is_coarse = 5 * (steps == 0).sum() > len(steps)
    restarts, repeats = (steps < 0, int((steps == 0).sum())) if is_coarse else (steps <= 0, 0)
    return _Timeline(rows, times[0], gaps, restarts, repeats, bool(was_shuffled))


def _restarts(times: Floats) -> bool:
    """Whether stretches of rows cover the same times, and are not just out of place."""
    stretches = np.r_[0, np.cumsum(np.diff(times) < 0)]
    order = np.argsort(times, kind="stable")
    steps = np.diff(times[order])
    is_even = np.allclose(steps, steps[0], rtol=0.01, atol=0) and steps[0] > 0
    return not is_even and np.count_nonzero(np.diff(stretches[order])) > 4 * stretches[-1]


def _after_blanks(line: _Timeline, blanks_above: Integers) -> Booleans:
    """Blank rows between most rows are only spacing."""
    blanks = np.abs(np.diff(blanks_above[line.rows]))
    if line.was_shuffled or not blanks.any():
        return np.zeros(len(blanks), bool)
    return np.asarray(blanks > np.quantile(blanks, 0.25, method="lower"))


def _natural(label: str) -> list[str | int]:
    """So that run 2 comes before run 10."""
    return [int(part) if at % 2 else part for at, part in enumerate(re.split(r"(\d+)", label))]
