"""Quotation marks that open no quoted cell, such as ditto marks, and would swallow rows."""

import csv
import re
from collections.abc import Iterator

from liplearn.files.tables.cells import STRAY_QUOTE
from liplearn.files.tables.spelling import looks_numeric


def without_stray_quotes(text: str, separator: str, width: int) -> str:
    """A quoted cell may span lines, but not lines that are rows of `width` cells as they stand."""
    if '"' not in text:
        return text
    between = r"[ \t]" if separator == " " else re.escape(separator)
    quoted_cell = rf'(?:^|(?<={between})) *"(?!{between})(?:[^"]|"")*" *(?={between}|$)'
    lines, end = text.split("\n"), 0
    ditto = f'{separator}"{separator}'

    def cells(line: str) -> list[str]:
        line = re.sub(quoted_cell, lambda cell: "0" if looks_numeric(cell[0][1:-1]) else "a", line)
        return line.split(None if separator == " " else separator)

    def is_row(line: str) -> bool:
        return len(row := cells(line)) >= width and any(looks_numeric(c.strip()) for c in row)

    def from_line(start: int) -> Iterator[str]:
        for at in range(start, len(lines)):
            yield lines[at].expandtabs() if separator == " " else lines[at]

    for at in [at for at, line in enumerate(lines) if line.count('"') % 2 or ditto in line]:
        if at < end:
            continue
        reader = csv.reader(from_line(at), delimiter=separator, skipinitialspace=True, strict=True)
        try:
            row = next(reader)
        except csv.Error:
            is_stray = True
        else:
            later = lines[at + 1 : at + reader.line_num]
            is_stray = len(row) < width == len(cells(lines[at]))
            is_stray |= any(map(is_row, later[:-1])) or (
                len(cells(lines[at])) >= width and any(map(is_row, later))
            )
        if is_stray:
            lines[at] = re.sub(rf'({quoted_cell})|"', lambda m: m[1] or STRAY_QUOTE, lines[at])
        else:
            end = at + reader.line_num
    return "\n".join(lines)
