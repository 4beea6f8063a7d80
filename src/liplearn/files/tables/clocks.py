"""The columns that tell when a row was taken, or only count the rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from liplearn.arrays import Floats, Integers
from liplearn.files.tables.cells import HEAD_ROWS, words
from liplearn.files.tables.columns import Column
from liplearn.files.tables.dates import DAY, Dates, read_compact_dates, read_dates
from liplearn.files.tables.steps import find_gaps, runs_one_way, ticks

# The rows of each experiment, in the file's order.
Experiments = Sequence[Integers]


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


DATE_WORDS = _set("timestamp datetime datenum date year datum jahr fecha")
CLOCK_WORDS = DATE_WORDS | _set("time elapsed uptime zeit temps tiempo")
# These name a clock only where they stand alone: `hours`, but not `hours_of_sun`.
TIME_UNITS = _set(
    "ns us μs ms millis milliseconds sec secs second seconds minute minutes hr hour hours day days "
    "week weeks month months quarter years epoch unix utc"
)
QUALIFIERS = TIME_UNITS | _set("s min h d in stamp local")
ID_WORDS = _set("id uid")
COUNTER_WORDS = _set(
    "# index idx row line no nr num number counter serial record entry obs observation sample run "
    "trial case test seq sequence s sl sr"
)
# Such as nitric oxide.
MEASURED = _set("NO S s test Test")
FEWEST_LEVELS = 8


@dataclass(frozen=True, eq=False)
class Clock:
    columns: tuple[Column, ...]
    """A date may have its time of day in a second column."""
    readings: Sequence[Floats]
    """More than one if the column's order and spacing do not tell days from months."""
    has_days: bool = False
    is_time_of_day: bool = False

    @property
    def name(self) -> str:
        return self.columns[0].name


def as_clock(
    column: Column, experiments: Experiments, missing: Sequence[str], is_series: bool
) -> Clock | None:
    if dates := read_dates(column):
        return _dated(column, dates, experiments)
    if not column.is_mostly_numbers or not (name := _clock_words(column.name)):
        return None
    times = np.where(column.holds(missing), np.nan, column.values)
    if np.isnan(times).all():
        return None
    if dates := read_compact_dates(times):
        return _dated(column, dates, experiments)
    if all(runs_one_way(times[rows]) for rows in experiments):
        # A few levels, each held for several rows, are a factor of a design.
        changes = max(int(np.count_nonzero(np.diff(times[rows]))) for rows in experiments)
        longest = max(map(len, experiments))
        may_be_factor = not DATE_WORDS & set(name)
        is_clock = 0 < changes >= (min(FEWEST_LEVELS, longest) - 1 if may_be_factor else 1)
    else:
        # Lags cannot be taken from rows that are out of order.
        is_clock = is_series and all(ticks(times[rows]) for rows in experiments)
        is_clock &= set(name) <= CLOCK_WORDS | QUALIFIERS and not set(name) <= QUALIFIERS
    return Clock((column,), [times]) if is_clock else None


def main_clock(clocks: Sequence[Clock], experiments: Experiments) -> Clock | None:
    """Of several, one that runs one way, and of those the finest."""
    days = [c for c in clocks if c.has_days and not np.nansum(c.readings[0] % DAY)]
    hours = [c for c in clocks if c.is_time_of_day]
    if days and hours:
        readings = [reading + hours[0].readings[0] for reading in days[0].readings]
        joined = replace(days[0], columns=days[0].columns + hours[0].columns, readings=readings)
        clocks = [joined, *(c for c in clocks if c not in (days[0], hours[0]))]
    clocks = [c for c in clocks if np.nanmin(c.readings[0]) < np.nanmax(c.readings[0])]
    # Ratios such as 1:20 look like a few times of day.
    clocks = [c for c in clocks if not c.is_time_of_day or _varies(c.readings[0])]

    def merit(clock: Clock) -> tuple[bool, int]:
        times = clock.readings[0]
        is_ordered = all(runs_one_way(times[rows]) for rows in experiments)
        return is_ordered, len(np.unique(times))

    return max(clocks, key=merit) if len(clocks) > 1 else next(iter(clocks), None)


def unread_direction(column: Column) -> int:
    """1 or -1 for text under a clock's name whose numbers mostly rise or fall, and otherwise 0."""
    if not column.is_text or column.is_mostly_numbers or not _clock_words(column.name):
        return 0
    stamps = [[*map(int, re.findall(r"\d{1,18}", cell))] for cell in column.text[:HEAD_ROWS]]
    rises = [later > earlier for earlier, later in pairwise(stamps) if later != earlier]
    share = np.mean(rises) if len(rises) >= FEWEST_LEVELS else 0.5
    return int(share > 0.8) - int(share < 0.2)


def is_counter(column: Column, experiments: Experiments) -> bool:
    """Whole numbers that count the rows from 0 or 1, or that are called an id and seldom repeat."""
    if not column.is_mostly_numbers or column.cells.dtype.kind == "b":
        return False
    values, name = column.values, words(column.name)
    if (values[:100] % 1 > 0).any() or (values % 1 > 0).any():
        return False
    if re.fullmatch(r"Unnamed: 0(\.\d+)*|level_0", column.name):
        return True
    is_id = not column.is_named or is_called_id(column.name)
    if is_id or (name and set(name) <= COUNTER_WORDS and column.name not in MEASURED):
        distinct = sum(len(np.unique(values[rows])) for rows in experiments)
        is_complete = distinct > np.nanmax(values) - np.nanmin(values)
        return distinct >= (0.5 if is_id or is_complete else 0.9) * len(values)
    has_unit = re.search(r"[(\[°%/]", column.name)
    return not has_unit and (_counts(values) or all(_counts(values[r]) for r in experiments))


def is_called_id(name: str) -> bool:
    """`ID (mm)` is an inner diameter."""
    has_length = re.search(r"(?i)[(\[_ ](?:[mcµμu]?m|in|inch(?:es)?)[)\]]?$", name)
    return not has_length and bool(ID_WORDS & {*words(name)[:1], *words(name)[-1:]})


def _varies(times: Floats) -> bool:
    return len(np.unique(times)) >= min(FEWEST_LEVELS, len(times))


def _counts(values: Floats) -> bool:
    rising = values if values[0] < values[-1] else values[::-1]
    return len(values) > 2 and rising[0] in (0, 1) and bool((np.diff(rising) == 1).all())


def _clock_words(name: str) -> list[str]:
    """The words of a name, if it is a clock's. A unit, as in `cost per year`, does not make one."""
    whole = words(name)
    if re.match(r"t(?![^\W_])", name) and set(whole[1:]) <= QUALIFIERS:
        return ["time"]
    subject = words(re.split(r"(?i)[(\[/]|(?<![a-z])per(?![a-z])", name)[0])
    is_unit = TIME_UNITS & set(subject) and set(whole) <= QUALIFIERS
    return whole if is_unit or CLOCK_WORDS & set(subject) else []


def _dated(column: Column, dates: Dates, experiments: Experiments) -> Clock:
    """Keeps the readings that run one way, if any do, and of those the ones with fewest gaps."""
    readings = dates.readings
    if len(readings) > 1:
        ordered = [t for t in readings if all(runs_one_way(t[rows]) for rows in experiments)]
        readings = ordered or readings
        gaps = [find_gaps(np.unique(t[~np.isnan(t)]), has_days=True).sum() for t in readings]
        # Among dates in no order, a few gaps more or less are chance.
        most = min(gaps) if ordered else 4 * min(gaps)
        readings = [times for times, count in zip(readings, gaps, strict=True) if count <= most]
    return Clock((column,), readings, dates.has_days, is_time_of_day=not dates.has_days)
