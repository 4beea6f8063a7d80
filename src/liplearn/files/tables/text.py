"""Delimited and aligned text. The first rows settle the layout, and pandas reads the rest."""

import csv
import io
import re
import warnings
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest
from pathlib import Path
from statistics import mode

import pandas as pd

from liplearn.files.tables.cells import HEAD_ROWS, Cells, Rows, data_sample
from liplearn.files.tables.header import Header, find_header
from liplearn.files.tables.options import FileOptions, check_shape
from liplearn.files.tables.quotes import without_stray_quotes
from liplearn.files.tables.spelling import find_decimal_mark, looks_numeric

WHITESPACE = r"\s+"
# With this for a decimal mark, pandas leaves as text the numbers that are still in doubt.
NO_MARK = "\x01"
COMMA_IN_A_CELL = ". A cell with a comma, such as a mark of thousands, needs quotation marks"


def read_text(path: Path, asked: Sequence[str], options: FileOptions, may_guess: bool) -> Cells:
    """Without `may_guess`, tabs and spaces are no sign of a decimal point."""
    try:
        text = path.read_text(encoding=options.encoding)
        if text[:20].count("\0") > 5:  # UTF-16 without its mark passes for UTF-8
            raise UnicodeError
    except UnicodeError:
        raise ValueError(
            f"it is not {options.encoding.removesuffix('-sig')} text. Save it as CSV UTF-8 or as "
            "xlsx, or set the option encoding, such as to cp1252 or utf-16"
        ) from None
    except LookupError:
        raise ValueError(f"the encoding {options.encoding!r} is unknown") from None

    lines = _first_lines(text)
    separator = _find_separator(lines, options)
    usual_width = mode([len(row) for row in _split_each(lines, separator)[::-1] if any(row)] or [0])
    text = without_stray_quotes(text, separator.replace(WHITESPACE, " "), usual_width)
    head = _split(_first_lines(text), separator)
    header = find_header(head, asked, options)
    data = head[header.rows_before_data :]
    if header.names and _has_row_names(lines[header.rows_before_data :], header.names, data):
        header = replace(header, names=["", *header.names])
    width = max(map(len, [header.names or [], *data]))
    check_shape(text.count("\n") + 1, width)
    if separator == "," and options.decimal is None:
        _refuse_lone_decimal_commas(header, data)
    decimal = options.decimal or _find_decimal_mark(data, separator, may_guess)

    content = io.BytesIO(text.encode())
    del text
    # A column with a stray word comes back mixed, and the word is reported if it is needed.
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        body = pd.read_csv(
            content,
            sep=separator,
            decimal=decimal or ("." if separator == "," else NO_MARK),
            header=None,
            names=range(width + 1),  # the spare column takes a trailing separator
            skiprows=header.rows_before_data,
            skip_blank_lines=False,
            skipinitialspace=True,
            keep_default_na=False,
            na_values=[""],
        )
    body.index += header.rows_before_data + 1
    _refuse_shifted_rows(body, header, data, separator)
    return Cells(body, header.names, decimal, header.notes, is_text=True)


def _first_lines(text: str) -> list[str]:
    return [line[0] for line in islice(re.finditer(r".*\n|.+", text), HEAD_ROWS)]


def _has_row_names(lines: Sequence[str], names: Sequence[str], data: Rows) -> bool:
    """R's write.table starts each row with its quoted number, for which the header has no cell."""
    is_wider = all(len(row) == len(names) + 1 and row[-1] for row in data if row)
    return is_wider and all(re.match(r'"\d+"|$', line) for line in lines)


def _find_decimal_mark(data: Rows, separator: str, may_guess: bool) -> str | None:
    """Where every number is like 1.234, the separator tells: semicolons go with either mark."""
    if mark := find_decimal_mark(chain.from_iterable(data)):
        return mark
    columns = [list(filter(looks_numeric, cells)) for cells in zip_longest(*data, fillvalue="")]
    pointed = [cells for cells in columns if "." in "".join(cells)]
    # 987 beside 1.234 suggests thousands, since three decimals would be written 987.000.
    is_mixed = any(re.fullmatch(r"-?[1-9]\d\d?", cell) for cell in chain.from_iterable(pointed))
    is_likely = may_guess and separator != ";" and not is_mixed
    return "." if pointed and (separator == "," or is_likely) else None


def _find_separator(lines: Sequence[str], options: FileOptions) -> str:
    """The first separator that leaves only numbers, or else the first that leaves some."""
    delimiters = "\t;" if options.decimal == "," else "\t;,"
    samples = {mark: data_sample(_split_each(lines, mark)) for mark in (*delimiters, WHITESPACE)}
    splitting = [
        mark
        for mark, rows in samples.items()
        if 2 * sum(len(row) > 1 and any(map(looks_numeric, row)) for row in rows) > len(rows)
    ]
    for mark in splitting:
        columns = zip_longest(*samples[mark], fillvalue="")
        if all(all(map(looks_numeric, column)) for column in columns if any(column)):
            return mark
    present = [mark for mark in delimiters if all(len(row) > 1 for row in samples[mark])]
    return [*splitting, *present, "\t"][0]


def _split_each(lines: Sequence[str], separator: str) -> Rows:
    """Line by line, so that a stray quotation mark spoils no more than its own."""
    return [row for line in lines for row in _split([line], separator)]


def _split(lines: Sequence[str], separator: str) -> Rows:
    if separator != WHITESPACE:
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        return [[cell.strip() for cell in row] for row in rows]
    spaced = [line.expandtabs().strip().removeprefix("# ") for line in lines]
    words = _split(spaced, " ")
    width = min(map(len, data_sample(words)), default=0)
    # MATLAB's comments start with a percent sign, and so may a name.
    words = [row[1:] if row[:1] == ["%"] and len(row) == width + 1 else row for row in words]
    # Names may hold single spaces where wider gaps part the columns.
    phrases = [re.split(" {2,}", line) for line in spaced]
    return [
        wide if len(narrow) > len(wide) == width and not any(map(looks_numeric, wide)) else narrow
        for narrow, wide in zip(words, phrases, strict=False)
    ]


def _refuse_lone_decimal_commas(header: Header, data: Rows) -> None:
    has_text_above = header.notes or (header.names and len(header.names) == 1)
    is_pairs = all(re.fullmatch(r"([-+]?\d+(,\d+)?)?", ",".join(row)) for row in data)
    if has_text_above and is_pairs and len(header.names or "") < 2:
        raise ValueError(
            "it may be one column with decimal commas, or two of whole numbers. "
            "Set the option decimal to ',' or to '.'"
        )


def _refuse_shifted_rows(body: pd.DataFrame, header: Header, data: Rows, separator: str) -> None:
    """A cell too many, or one too few between spaces, puts values under the wrong names."""
    last_named = max((at for at, name in enumerate(header.names or [], 1) if name), default=0)
    width = last_named or min(map(len, data_sample(data)), default=0)
    filled = body.notna()
    shifted = filled.iloc[:, width:].any(axis=1)
    if separator == WHITESPACE:
        shifted |= filled.any(axis=1) & (filled.sum(axis=1) < width)
    if shifted.any():
        row = shifted.idxmax()
        raise ValueError(
            f"row {row} has {filled.loc[row].to_numpy().nonzero()[0][-1] + 1} cells, "
            f"but the {'header' if last_named else 'table'} has {width}"
            + (COMMA_IN_A_CELL if separator == "," else "")
        )
