"""How numbers are written: decimal marks, marks of thousands, percentages and switches."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

_PLAIN = r"(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?"
_SPACERS = "'’ \u00a0\u2009\u202f"


def _grouped(marks: str, decimal: str) -> str:
    """As in 1,234,567.8, or 12,34,567.8 in India."""
    return (
        rf"[1-9][0-9]{{0,2}}(?:(?:[{marks}][0-9]{{3}})+|(?:,[0-9]{{2}})+,[0-9]{{3}})"
        rf"(?:[{decimal}][0-9]+)?"
    )


def _number(digits: str) -> re.Pattern[str]:
    return re.compile(rf"[-+−]?(?:{digits})(?:\s?%)?")


NUMBER = _number(f"{_PLAIN}|{_grouped('.,' + _SPACERS, '.,')}")
GROUPED = {
    ".": _number(_grouped("," + _SPACERS, ".")),
    ",": _number(_grouped("." + _SPACERS, ",")),
}
TWO_READINGS = _number(r"[1-9][0-9]{0,2}[.,][0-9]{3}")

# Spreadsheets save true and false in their own language.
SWITCHES = dict.fromkeys(("true", "yes", "on", "wahr", "vrai", "verdadero", "vero"), 1.0) | (
    dict.fromkeys(("false", "no", "off", "falsch", "faux", "falso"), 0.0)
)


@dataclass(frozen=True)
class Spelling:
    """What a fitted file settled, for the doubts that a file to predict for leaves."""

    decimal: str | None = None
    date_start: str | None = None
    """Which of "day", "month" and "year" comes first in a date like 02/07/24."""
    percentages: Mapping[str, float] = field(default_factory=dict)
    """The columns that have % signs, each with its largest magnitude."""


def looks_numeric(cell: str) -> bool:
    return NUMBER.fullmatch(cell) is not None


def find_decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that most numbers call for, of those that can be read in only one way."""
    votes: Counter[str] = Counter()
    for cell in cells:
        if looks_numeric(cell) and not TWO_READINGS.fullmatch(cell):
            marks = re.sub(r"[^.,]", "", cell)
            if len(marks) > 1 and len(set(marks)) == 1:
                votes["." if "," in marks else ","] += 1
            elif marks:
                votes[marks[-1]] += 1
    return max(".,", key=votes.__getitem__) if votes else None


def parse_number(cell: str, decimal: str) -> float:
    """NaN for a cell that is no number. A percentage is a fraction, as a workbook stores it."""
    other = "," if decimal == "." else "."
    if other not in cell and "_" not in cell:
        try:
            return float(cell.replace(",", "."))
        except ValueError:
            pass
    if not GROUPED[decimal].fullmatch(cell) and (other in cell or not looks_numeric(cell)):
        return np.nan
    digits = re.sub(rf"[{other}{_SPACERS}\s%]", "", cell).replace(",", ".").replace("−", "-")
    mantissa, _, exponent = digits.lower().partition("e")
    try:
        return float(f"{mantissa}e{int(exponent or 0) - 2 * cell.endswith('%')}")
    except ValueError:
        return np.nan
