"""The variables of a NetCDF file as columns, one row a point of their grid."""

import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import netCDF4
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from liplearn.arrays import Floats
from liplearn.files.damage import check_netcdf, open_netcdf
from liplearn.files.tables.cells import Cells, name_key, quoted
from liplearn.files.tables.columns import is_same, marker_numbers
from liplearn.files.tables.dates import DAY, HOUR, read_compact_dates
from liplearn.files.tables.options import FileOptions, check_shape

SECONDS = {"nano": 1e-9, "micro": 1e-6, "milli|ms": 1e-3, "s": 1, "min": 60, "h": HOUR, "d": DAY}
SECONDS |= {"week": 7 * DAY}
MONTHS = {"mon": 1, "(common_)?y": 12}


def read_netcdf(path: Path, asked: Sequence[str], options: FileOptions) -> Cells:
    content = path.read_bytes()
    try:
        check_netcdf(path)
        with open_netcdf(content) as file:
            file.set_auto_maskandscale(False)
            file.set_auto_chartostring(False)
            return _read_grid(file, asked, options.missing)
    except (OSError, RuntimeError) as error:
        raise ValueError(
            f"it is damaged, incomplete or no NetCDF file ({error}). Copy or write it again"
        ) from None


def _read_grid(file: netCDF4.Dataset, asked: Sequence[str], markers: Sequence[str]) -> Cells:
    keys = {name_key(name) for names in asked for name in (names, *names.split(","))}
    variables = _find_variables(file, keys)
    sizes = {name: _sizes(variable) for name, variable in variables.items()}
    wanted = [sizes[name] for name in variables if name_key(name) in keys] or [*sizes.values()]
    grid = max(wanted, key=lambda of_one: np.prod([*of_one.values()], dtype=float), default={})
    if not grid:
        raise ValueError("it has no such variable along a dimension")
    names = [name for name in variables if sizes[name] and sizes[name].keys() <= grid.keys()]
    check_shape(int(np.prod([*grid.values()], dtype=float)), len(names))

    # Coordinates lead, as they do in a table.
    listed = (str(getattr(v, "coordinates", "")).split() for v in (file, *variables.values()))
    coordinates = set(grid).union(*listed)
    names.sort(key=lambda name: name not in coordinates)
    columns = {
        name: _spread(_decode(variables[name], markers), [*sizes[name]], grid) for name in names
    }
    for name, size in grid.items():
        if name_key(name) in keys and name not in columns:
            columns[name] = _spread(np.arange(size), [name], grid)
    body = pd.DataFrame(columns, copy=False)
    body.index += 1
    others = [name for name in variables if name not in names]
    notes = (f"Left out as not measured at each row: {quoted(others)}.",) if others else ()
    return Cells(body, [*columns], notes=notes, is_grid=sum(size > 1 for size in grid.values()) > 1)


def _find_variables(group: netCDF4.Dataset, keys: set[str]) -> dict[str, Any]:
    """Those of the first group with most of the ones asked for, and its parents' coordinates."""
    choices = [group.variables]
    for child in group.groups.values():
        shared = group.dimensions.keys() - child.dimensions.keys()
        inherited = {name: v for name, v in group.variables.items() if name in shared}
        choices.append(inherited | _find_variables(child, keys))
    return max(choices, key=lambda variables: len(keys & set(map(name_key, variables))))


def _sizes(variable: Any) -> dict[str, int]:
    """Empty for a variable that is no column. The last dimension of text counts its letters."""
    sizes = list(zip(variable.dimensions, variable.shape, strict=True))
    is_plain = variable.dtype is str or not isinstance(
        variable.datatype, netCDF4.CompoundType | netCDF4.VLType
    )
    if not is_plain or len(dict(sizes)) < len(sizes):
        return {}
    return dict(sizes[:-1] if variable.dtype == "S1" else sizes)


def _spread(values: NDArray[Any], dimensions: list[str], grid: dict[str, int]) -> NDArray[Any]:
    ordered = values.transpose([dimensions.index(name) for name in grid if name in dimensions])
    shape = [size if name in dimensions else 1 for name, size in grid.items()]
    return np.broadcast_to(ordered.reshape(shape), [*grid.values()]).ravel()


def _decode(variable: Any, markers: Sequence[str]) -> NDArray[Any]:
    stored, attributes = np.asarray(variable[...]), vars(variable)
    if stored.dtype.kind == "S":
        text = np.ascontiguousarray(stored).view(f"S{stored.shape[-1]}")[..., 0]
        return np.char.decode(text, errors="replace")
    if stored.dtype.kind not in "fiu":
        return stored
    values = _unpack(stored, attributes, marker_numbers(variable.name, markers, "."))
    dates = _as_dates(values, str(attributes.get("units")), attributes.get("calendar", "standard"))
    return values if dates is None else dates


@np.errstate(invalid="ignore", over="ignore")
def _unpack(stored: NDArray[Any], attributes: dict[str, Any], markers: Sequence[float]) -> Floats:
    """NaN where the file says that there is no value.

    netCDF4's own masks skip an attribute in double precision on a variable in single.
    """
    kind = stored.dtype.str[1:]
    # By convention, bytes have no default, since any of their few values may be meant.
    default: object = netCDF4.default_fillvals[kind] if stored.itemsize > 1 else []
    is_unsigned = str(attributes.get("_Unsigned")).lower() == "true" and kind[0] == "i"

    def as_stored(numbers: NDArray[Any]) -> Floats:
        if is_unsigned:
            return np.asarray(numbers.astype(float) % 256.0**stored.itemsize)
        return (numbers.astype(kind) if kind[0] == "f" else numbers).astype(float)

    def numbers(name: str, default: object = ()) -> NDArray[Any]:
        found = np.ravel(attributes.get(name, default))
        if found.dtype.kind in "fiu":
            return found
        return np.asarray(pd.to_numeric(np.char.rstrip(found.astype(str), "f"), errors="coerce"))

    raw, scale, offset = (
        as_stored(stored),
        numbers("scale_factor", 1)[0],
        numbers("add_offset", 0)[0],
    )
    values = raw * scale + offset
    is_packed = kind[0] != "f" and (scale, offset) != (1, 0)
    fills = np.r_[numbers("_FillValue", default), numbers("missing_value")]
    is_absent = np.isin(raw, as_stored(fills))
    valid = numbers("valid_range")
    for limit, is_beyond in (
        (numbers("valid_min", valid[:1]), np.less),
        (numbers("valid_max", valid[1:2]), np.greater),
    ):
        # The limits of packed data are packed too, unless they have the type of its scale.
        if len(limit) and is_packed and limit.dtype.kind == "f":
            is_absent |= is_beyond(values, limit[0]) & (np.abs(values - limit[0]) > abs(scale) / 2)
        elif len(limit):
            is_absent |= is_beyond(raw, as_stored(limit)[0])
    for marker in markers:
        is_marked = is_same(raw, marker) & is_absent
        if is_packed:
            is_marked |= np.abs(values - marker) <= abs(scale) / 2
        values[is_marked], is_absent[is_marked] = marker, False
    return np.where(is_absent, np.nan, values)


@np.errstate(invalid="ignore")
def _as_dates(values: Floats, units: str, calendar: Any) -> NDArray[np.datetime64] | None:
    """By the time since 1970 in the file's own calendar, so that even steps stay even."""
    # CDO's absolute time
    if units.startswith("day as %Y%m%d") and (days := read_compact_dates(values.ravel() // 1)):
        return _stamps(days.readings[0].reshape(values.shape) + DAY * (values % 1))
    unit, since, origin = units.strip().partition(" since ")
    if not since:
        return None
    origin = re.sub(r"^(\d{1,4})(-\d\d?)?$", lambda m: f"{m[1]}{m[2] or '-1'}-1", origin.strip())
    try:
        with warnings.catch_warnings(action="ignore"):
            start: Any = netCDF4.num2date(np.array(0), f"seconds since {origin}", calendar)
            first = netCDF4.date2num(start, "seconds since 1970-01-01", calendar)
    except ValueError, TypeError:
        return None
    seconds = None
    for pattern, length in SECONDS.items():
        if re.match(pattern, unit.lower()):
            seconds = float(first) + values * length
    for pattern, length in MONTHS.items():
        if re.match(pattern, unit.lower()):
            months = (start.year - 1970) * 12 + start.month - 1 + values * length
            edges = np.floor([months, months + 1]).astype("datetime64[M]")
            begins, ends = edges.astype("datetime64[s]").astype(float)
            seconds = begins + months % 1 * (ends - begins) + (start.day - 1) * DAY
    if seconds is None or (np.abs(seconds) > 9e12).any():
        return None
    return _stamps(seconds)


def _stamps(seconds: Floats) -> NDArray[np.datetime64]:
    return np.round(seconds * 1e6).astype("datetime64[us]")
