"""A sheet of an xlsx workbook."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile
from zlib import error as InflateError

import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from liplearn.files.tables.cells import HEAD_ROWS, UNSAVED_FORMULA, Cells, Rows, quoted
from liplearn.files.tables.header import find_header, row_that_names
from liplearn.files.tables.options import FileOptions, check_bytes, check_shape

WORKBOOK = "xl/workbook.xml"
_FAR_CELL = re.compile(rb' r="([A-Z]{3})([0-9]+)"[^>/]*>(?!</)')
_FORMULA = re.compile(
    rb'<(?:\w+:)?c(?=[^>]* r="([A-Z]+)([0-9]+)")([^>]*)>\s*<(?:\w+:)?f\b(?:[^>]*/>|[^<]*<[^>]*>)'
    rb"\s*(?:<(?:\w+:)?v\b[^>/]*>([^<]*))?"
)


class _Sheet(NamedTuple):
    rows: list[list[Any]]
    merged: list[tuple[tuple[int, int], tuple[int, int]]]


def read_workbook(path: Path, asked: Sequence[str], options: FileOptions) -> Cells:
    try:
        with ZipFile(path) as archive, path.open("rb") as file:
            if WORKBOOK not in archive.namelist():
                raise ValueError(
                    "it is a zip archive and no xlsx workbook, a binary format that is not read. "
                    "Unpack it, or save the table as CSV or xlsx"
                )
            check_bytes(sum(member.file_size for member in archive.infolist()))
            with CalamineWorkbook.from_filelike(file) as book:
                (rows, merged), notes = _choose_sheet(book, archive, asked, options)
    except (BadZipFile, InflateError, KeyError, ElementTree.ParseError, CalamineError) as error:
        if "limit" in str(error):
            raise ValueError(f"a sheet is too large ({error}). Delete any stray cell") from None
        raise ValueError("it is not an xlsx workbook, or it is damaged") from None

    header = find_header(_as_text(rows[:HEAD_ROWS]), asked, options)
    for (top, left), (bottom, right) in merged:
        # A value that is merged down a column holds for each of its rows.
        if left == right and top >= header.rows_before_data:
            for row in rows[top + 1 : bottom + 1]:
                if left < len(row) and any(cell is not None for cell in row):
                    row[left] = rows[top][left]
    body = pd.DataFrame(rows[header.rows_before_data :]).infer_objects()
    for at in body.columns[body.dtypes == "object"]:
        body[at] = body[at].map(lambda cell: cell.value if isinstance(cell, CellError) else cell)
    body.index += header.rows_before_data + 1
    return Cells(body, header.names, options.decimal, notes + header.notes)


def _choose_sheet(
    book: CalamineWorkbook, archive: ZipFile, asked: Sequence[str], options: FileOptions
) -> tuple[_Sheet, tuple[str, ...]]:
    """The sheet that is named, or the first visible one that names a column, or has any cell."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    titles = [sheet.name for sheet in sheets]
    hidden = [sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible]
    if options.sheet not in (None, *titles):
        raise ValueError(f"it has no sheet {options.sheet!r}. Its sheets are {quoted(titles)}")
    chosen = None
    for title in [options.sheet] if options.sheet else [t for t in titles if t not in hidden]:
        read = _read_sheet(book, archive, title)
        if row_that_names(_as_text(read.rows[:HEAD_ROWS]), asked):
            chosen = title, read
            break
        chosen = chosen or ((title, read) if read.rows else None)
    else:
        if hidden and not options.sheet and not (chosen and all(map(str.isdigit, asked))):
            raise ValueError(
                f"no visible sheet has a column {quoted(asked)}. To read a hidden one "
                f"({quoted(hidden)}), set the option sheet"
            )
    if chosen is None:
        raise ValueError("it is empty")
    note = f"Read the sheet {chosen[0]!r}, one of {len(titles)}."
    return chosen[1], (note,) if len(titles) > 1 else ()


def _read_sheet(book: CalamineWorkbook, archive: ZipFile, title: str) -> _Sheet:
    """calamine fills the whole rectangle of a sheet, and cannot tell a formula from a blank."""
    xml = archive.read(_part(archive, title))
    if far := set(_FAR_CELL.findall(xml)):
        check_shape(max(int(row) for _, row in far), max(_column_number(at) for at, _ in far))
    # Looking for merged cells takes a second pass over the sheet.
    has_merged = b"mergeCell" in xml
    sheet = book.get_sheet_by_name(title, load_merged_cells=has_merged)
    check_shape(*(last + 1 for last in sheet.end or (0, 0)))
    rows: list[list[Any]] = sheet.to_python(False, preserve_errors=True, empty_as_none=True)

    formulas = _FORMULA.findall(xml) if re.search(rb"f(?<=[<:]f)[ >]", xml) else []
    # Some writers save 0 for every formula, and ask the spreadsheet to work them out.
    are_stand_ins = b'fullCalcOnLoad="1"' in archive.read(WORKBOOK) and all(
        value in (b"", b"0") for *_, value in formulas
    )
    for letters, number, attributes, value in formulas:
        if are_stand_ins or not (value or b't="str"' in attributes):
            row, column = int(number), _column_number(letters)
            check_shape(row, column)
            rows += [[] for _ in range(row - len(rows))]
            rows[row - 1] += [None] * (column - len(rows[row - 1]))
            rows[row - 1][column - 1] = UNSAVED_FORMULA
    return _Sheet(rows, sheet.merged_cell_ranges if has_merged else [])


def _part(archive: ZipFile, title: str) -> str:
    sheets = ElementTree.fromstring(archive.read(WORKBOOK)).iterfind(".//{*}sheet")
    sheet = {sheet.get("name"): sheet for sheet in sheets}[title]
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    link = {key.rpartition("}")[2]: value for key, value in sheet.items()}["id"]
    target = {each.get("Id"): each.attrib["Target"] for each in links}[link]
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**at for at, letter in enumerate(letters[::-1]))


def _as_text(rows: Sequence[Sequence[object]]) -> Rows:
    def text(cell: object) -> str:
        if isinstance(cell, float):
            return repr(cell).removesuffix(".0")
        return cell.value if isinstance(cell, CellError) else str(cell).strip()

    return [["" if cell is None else text(cell) for cell in row] for row in rows]
