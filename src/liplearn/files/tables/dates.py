"""A column of dates, in seconds since 1970, or of times of day, in seconds since midnight."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from liplearn.arrays import Floats
from liplearn.files.tables.columns import Column

HOUR, DAY = 3_600, 86_400

# Each reading lists its formats, for dates in the form that `_plain_date` gives.
_FULL_YEAR = ("%Y %m %d", "%Y %m", "%m %Y", "%Y %b %d", "%Y %b", "%d %b %Y", "%b %d %Y", "%b %Y")
_CLEAR = (*_FULL_YEAR, "%d %b %y", "%b %d %y", "%b %y", "%G w %V %u")
_DAY_FIRST = (*_CLEAR, "%d %m %Y", "%d %m %y")
_MONTH_FIRST = (*_CLEAR, "%m %d %Y", "%m %d %y")
_YEAR_FIRST = (*_CLEAR, "%y %m %d")
# A spreadsheet turns the dates that its own order allows into dates, and leaves the rest as text.
_HALF_SWAPPED = ("%Y %d %m", "%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y")
_COMPACT = {6: "%Y%m", 8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}

_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:[\d:.]+ ?(?:Z|[-+][\d:]+)?)?|\d{8}T\d{4,6}Z?|")
# Stamps that are first rewritten as a date, a space and a time with colons.
_RESPELLINGS: dict[str, str | Callable[[re.Match[str]], str]] = {
    # 01FEB2024:09:30:00
    r"(?<=[a-zA-Z])(/?\d{4}):": r"\1 ",
    # 2024-02-01_09-30-00, 1.2.2024 9.30 and 01/02/2024 09h30
    r"^(\w+\W+\w+\W+\d+)[ _T](\d\d?)[-._h](\d\d)(?:[-._](\d\d))?$": (
        lambda at: f"{at[1]} {at[2]}:{at[3]}:{at[4] or 0}"
    ),
    # 20240201_093000
    r"^(\d{8})[ _-](\d\d)(\d\d)(\d\d)?$": lambda at: f"{at[1]} {at[2]}:{at[3]}:{at[4] or 0}",
    # Before and after noon, in Chinese, Japanese and Korean
    r"(?:(上午|午前|오전)|下午|午後|오후) ?(.+)": lambda at: f"{at[2]} {'AM' if at[1] else 'PM'}",
    # Thu Feb 1 09:30:00 2024 and 09:30 01.02.2024
    r"^([^:]*?)(\d+:[\d:]+(?: ?[AP]M)?)(?: [A-Z]+)?,? (\w[^:]*\d\d)$": r"\1 \3 \2",
}
_TIME = re.compile(
    r"(?:(?P<days>\d+) days?,? )?"
    r"(?P<first>\d+)(?::|(?P<dots>\.)(?=\d\d\.\d\d$))(?P<second>[0-5]?\d)"
    r"(?:(?(dots)\.|:)(?P<third>[0-6]?\d(?:[.,:]\d+)?)|(?P<fraction>[.,]\d+))?"
    r"\s*(?:(?P<half>[ap])\.?\s?m\.?)?\s*[a-z]{0,4}"
    r"\s*(?:(?P<sign>[-+])(?P<zone>\d\d):?(?P<part>\d\d)?)?",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Dates:
    readings: Sequence[Floats]
    """More than one where day and month could change places. NaN for a cell that is no date."""
    has_days: bool = True


def read_dates(column: Column) -> Dates | None:
    """None unless most cells are dates, or most are times of day."""
    if column.cells.dtype.kind == "M":
        return Dates([_seconds(column.cells)])
    if not column.is_text or column.is_mostly_numbers:
        return None
    sample = column.sample[:: len(column.sample) // 100 | 1]
    stamped, timed = _read_stamps(sample)[0], _each_once(_time_of_day, sample)
    if 2 * max(_count(stamped), _count(timed)) <= len(sample):
        return None
    if _count(timed) > _count(stamped):
        return Dates([_each_once(_time_of_day, column.text)], has_days=False)
    readings = _read_stamps(column.text, column.date_start)
    return Dates(readings) if _count(readings[0]) else None


def read_compact_dates(values: Floats) -> Dates | None:
    """Numbers such as 20240131, if all are."""
    known = values[~np.isnan(values)]
    digits = len(f"{known.max(initial=0):.0f}")
    if digits not in _COMPACT or (known % 1).any():
        return None
    if not 1800 <= known.min() // 10 ** (digits - 4) <= known.max() // 10 ** (digits - 4) < 2200:
        return None
    if (known // 10 ** (digits - 6) % 100 > 12).any():
        return None
    text = pd.Series(values).map("{:.0f}".format)
    seconds = _seconds(pd.to_datetime(text, format=_COMPACT[digits], errors="coerce"))
    return Dates([seconds]) if _count(seconds) == len(known) else None


def find_date_start(column: Column, seconds: Floats) -> str | None:
    """Which part comes first in dates like 02/07/24, once they are read as `seconds`."""
    if not column.is_text or column.is_mostly_numbers:
        return None
    rows = slice(None, None, len(seconds) // 1000 | 1)
    text = pd.Series(column.text[rows], dtype=object)
    first = text.str.extract(r"(?<![-/.:\d])(\d\d?)[-/. ]+\d\d?[-/. ]+\d\d")[0].astype(float)
    dates = pd.to_datetime(seconds[rows], unit="s", errors="coerce")
    parts = {"day": dates.day, "month": dates.month, "year": dates.year % 100}
    matches = pd.Series({name: (first == part).sum() for name, part in parts.items()})
    is_settled = (matches == matches.max()).sum() == 1 and 2 * matches.max() > len(text)
    return str(matches.idxmax()) if is_settled else None


def _read_stamps(cells: NDArray[np.object_], start: str | None = None) -> list[Floats]:
    """The readings that leave the fewest cells unread. If `start` gives one, that alone."""
    if all(map(_ISO.fullmatch, cells[:: len(cells) // 100 | 1])):
        seconds = _seconds(pd.to_datetime(cells, format="ISO8601", utc=True, errors="coerce"))
        if not cells[np.isnan(seconds)].any():
            return [seconds]
    for pattern, respelling in _RESPELLINGS.items():
        if any(re.search(pattern, cell) for cell in cells[:10]):
            cells = np.array([re.sub(pattern, respelling, cell) for cell in cells], object)
    # Dates and times repeat far more often than the two together.
    cuts = [max(cell.find(":") - 2, 0) if ":" in cell else len(cell) for cell in cells]
    codes, days = pd.factorize(
        np.array([c[:at] for c, at in zip(cells, cuts, strict=True)], object)
    )
    times = np.array([c[at:] or "0:00" for c, at in zip(cells, cuts, strict=True)], object)
    plain = pd.Series(map(_plain_date, days), dtype=object)
    if _lacks_years(plain):
        return [np.full(len(cells), np.nan)]
    is_dotted = any(re.match(r"\d+\.\d+\.", day) for day in days[:10])
    orders = {"day": _DAY_FIRST, "month": _MONTH_FIRST, "year": _YEAR_FIRST}
    if is_dotted:
        del orders["month"]
    by_start = {name: _read_days(plain, formats) for name, formats in orders.items()}
    readings = list(by_start.values())
    # Two digits for a leading year are rare, and so count only where they bring the dates closer.
    if _count(readings[-1]) == max(map(_count, readings[:-1])) > 0:
        spans = [np.nanmax(r) - np.nanmin(r) for r in readings if _count(r) == _count(readings[-1])]
        readings = readings if spans[-1] < min(spans[:-1]) else readings[:-1]
    if 0 < plain.str.match(r"\d{4} ").sum() < plain.str.match(r"\d").sum():
        readings.append(_read_days(plain, _HALF_SWAPPED))
    elif start in by_start and _count(by_start[start]) == max(map(_count, readings)):
        readings = [by_start[start]]
    best: list[Floats] = []
    for reading in readings:
        is_new = not any(np.array_equal(reading, other, equal_nan=True) for other in best)
        if is_new and _count(reading) == max(map(_count, readings)):
            best.append(reading)
    time_of_day = _each_once(_time_of_day, times)
    return [reading[codes] + time_of_day for reading in best]


def _plain_date(text: str) -> str:
    """
    >>> [_plain_date(text) for text in ("Monday, March 4th, 2024", "2024-Q3", "31/01/24T")]
    ['mar 4 2024', '2024 jul', '31 01 24']
    """
    text = re.sub(
        r"(?<=\d)(?:st|nd|rd|th|t$)|\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*", "", text.lower()
    )
    text = re.sub(r"q([1-4])", lambda q: ("jan", "apr", "jul", "oct")[int(q[1]) - 1], text)
    text = re.sub(r"(?<=\d{4})-?w(\d\d)$", r" w \1 1", text)
    text = re.sub(r"(?<=\d{4})m(?=\d\d$)", " ", text)
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)\b", r"\1 \2 \3", text)
    parts = re.findall(r"\d+|[^\W\d_年月日년월일]+", text)
    return " ".join(part if part.isdigit() else part[:3] for part in parts)


def _lacks_years(plain: pd.Series) -> bool:
    """Jan 01, Jan 02 are days, and Jan 01, Feb 01 are the months of 2001."""
    months = plain.str.extract(r"^([a-z]{3}) (?:[0-2]\d|3[01])$")[0]
    return bool((months == months.shift()).mean() > 0.5)


def _read_days(plain: pd.Series, formats: Sequence[str]) -> Floats:
    seconds = np.full(len(plain), np.nan)
    for spelling in formats:
        unread = np.isnan(seconds)
        stamps = pd.to_datetime(plain[unread], format=spelling, errors="coerce")
        seconds[unread] = _seconds(_in_one_stretch(stamps) if "%y" in spelling else stamps)
    # Part numbers such as 1001-07 are no dates.
    return np.where((seconds > -400 * 365 * DAY) & (seconds < 300 * 365 * DAY), seconds, np.nan)


def _in_one_stretch(stamps: pd.Series) -> pd.Series:
    """Years of two digits are read as 1969 to 2068, which would tear a record from 1960 in two."""
    known = stamps.dropna().sort_values()
    if len(known) < 2:
        return stamps
    steps, century = known.diff(), pd.DateOffset(years=100)
    cut = known[steps.idxmax()]
    # A logger whose clock was unset jumps from 1970 to the present.
    if cut.year < 2030 or steps.max() <= known.iloc[0] + century - known.iloc[-1]:
        return stamps
    return stamps.where(stamps < cut, stamps - century)


def _time_of_day(text: str) -> float:
    """Hours may pass 24, as on a stopwatch, whose 12:34.5 is minutes and seconds."""
    if not (time := _TIME.fullmatch(text.lstrip())):
        return np.nan
    first, second = int(time["first"]), int(time["second"])
    first += 24 * int(time["days"] or 0)
    if time["fraction"]:
        return 60 * first + second + float("." + time["fraction"][1:])
    if time["half"]:
        first = first % 12 + 12 * (time["half"].lower() == "p")
    offset = HOUR * int(time["zone"] or 0) + 60 * int(time["part"] or 0)
    seconds = HOUR * first + 60 * second + float(re.sub("[,:]", ".", time["third"] or "0"))
    return seconds + (offset if time["sign"] == "-" else -offset)


def _each_once(parse: Callable[[str], float], cells: NDArray[np.object_]) -> Floats:
    codes, distinct = pd.factorize(cells)
    return np.asarray(np.fromiter(map(parse, distinct), float, len(distinct))[codes])


def _seconds(stamps: pd.Series | pd.DatetimeIndex) -> Floats:
    naive = pd.DatetimeIndex(stamps).tz_localize(None).as_unit("us").to_numpy()
    return np.asarray((naive - np.datetime64(0, "us")) / np.timedelta64(1, "s"))


def _count(seconds: Floats) -> int:
    return int(np.isfinite(seconds).sum())
