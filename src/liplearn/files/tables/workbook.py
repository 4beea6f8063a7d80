"""A sheet of an xlsx workbook."""

import warnings
from collections.abc import Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile
from zlib import error as InflateError

import openpyxl
import pandas as pd

from liplearn.files.tables.cells import (
    HEAD_ROWS,
    Cells,
    Rows,
    quoted,
)
from liplearn.files.tables.header import find_header, row_that_names
from liplearn.files.tables.options import FileOptions, check_bytes, check_shape


def read_workbook(path: Path, asked: Sequence[str], options: FileOptions) -> Cells:
    try:
        with ZipFile(path) as archive:
            check_bytes(sum(member.file_size for member in archive.infolist()))
        # openpyxl warns of styles and extensions that it skips, none of which holds a value.
        with (
            warnings.catch_warnings(action="ignore"),
            closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book,
        ):
            sheets = {sheet.title: sheet for sheet in book.worksheets}
            for sheet in sheets.values():
                sheet.reset_dimensions()  # some programs write wrong ones
            title = _choose_sheet(sheets, asked, options)
            rows = list(sheets[title].values)
    except (BadZipFile, InflateError, KeyError, ParseError):
        raise ValueError("it is not an xlsx workbook, or it is damaged") from None

    check_shape(len(rows), max(map(len, rows), default=0))
    header = find_header(_as_text(rows[:HEAD_ROWS]), asked, options)
    data = rows[header.rows_before_data :]
    body = pd.DataFrame(data).infer_objects()
    body.index += header.rows_before_data + 1
    notes = (f"Read the sheet {title!r}, one of {len(sheets)}.",) if len(sheets) > 1 else ()
    return Cells(body, header.names, options.decimal, notes + header.notes)


def _choose_sheet(sheets: dict[str, Any], asked: Sequence[str], options: FileOptions) -> str:
    if options.sheet is None:
        heads = {
            title: _as_text(list(islice(sheet.values, HEAD_ROWS)))
            for title, sheet in sheets.items()
        }
        return max(heads, key=lambda title: bool(row_that_names(heads[title], asked)))
    if options.sheet not in sheets:
        raise ValueError(f"it has no sheet {options.sheet!r}. Its sheets are {quoted(sheets)}")
    return options.sheet


def _as_text(rows: Sequence[Sequence[object]]) -> Rows:
    return [["" if cell is None else str(cell).strip() for cell in row] for row in rows]
