"""Which reader a file needs, by its first bytes and its suffix."""

import re
from collections.abc import Sequence
from pathlib import Path

from liplearn.files.tables.cells import Cells
from liplearn.files.tables.options import FileOptions, check_bytes
from liplearn.files.tables.text import read_text
lazy from liplearn.files.tables.netcdf import read_netcdf
lazy from liplearn.files.tables.workbook import read_workbook

_EXPORT, _UNPACK = "Save the table as CSV, xlsx or NetCDF", "Unpack it first"
UNREAD = {
    rb"PAR1[\x00-\x1f]": ("a Parquet file", _EXPORT),
    rb"ARROW1\x00|FEA1\x00": ("an Arrow or Feather file", _EXPORT),
    rb"MATLAB \d\.\d MAT-file": ("a MATLAB file", _EXPORT),
    rb"\x93NUMPY": ("a NumPy array", _EXPORT),
    rb"\x80[\x02-\x05]": ("a pickle", _EXPORT),
    rb"SQLite format 3\x00": ("an SQLite database", _EXPORT),
    rb"%PDF-": ("a PDF document", _EXPORT),
    rb"\xd0\xcf\x11\xe0": (
        "an xls workbook, or one with a password",
        "Save it as xlsx, without one",
    ),
    rb"\x1f\x8b": ("compressed with gzip", _UNPACK),
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a": ("compressed", _UNPACK),
}


def read_cells(path: Path, asked: Sequence[str], options: FileOptions, may_guess: bool) -> Cells:
    check_bytes(path.stat().st_size)
    if not path.is_file():
        raise ValueError("it is not a regular file")
    with path.open("rb") as file:
        start = file.read(4096)
    suffix = path.suffix.lower()
    for signature, (kind, remedy) in UNREAD.items():
        if re.match(signature, start):
            raise ValueError(f"it is {kind}, a binary format that is not read. {remedy}")
    if start.startswith(b"PK\x03\x04") or suffix in (".xlsx", ".xlsm"):
        return read_workbook(path, asked, options)
    if re.match(rb"CDF[\x01\x02\x05]|\x89HDF", start) or suffix in (".nc", ".nc4", ".cdf"):
        return read_netcdf(path, asked, options)
    if suffix in (".xls", ".ods", ".numbers"):
        raise ValueError("this kind of workbook cannot be read. Save it as xlsx or CSV")
    if "encoding" not in options.model_fields_set and _is_binary(start):
        raise ValueError(f"it has a binary format that is not read. {_EXPORT}")
    return read_text(path, asked, options, may_guess)


def _is_binary(start: bytes) -> bool:
    """Text has no control characters, but for the zeros of UTF-16, which it shows by a mark."""
    is_wide = start.startswith((b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")) or (
        start.replace(b"\0", b"").isascii() and b"\0\0" not in start
    )
    return not is_wide and 50 * len(re.findall(rb"[\x00-\x08\x0e-\x19]", start)) > len(start)
