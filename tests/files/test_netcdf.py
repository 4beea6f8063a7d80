import fcntl
from pathlib import Path

import netCDF4
import numpy as np
import pytest
import xarray as xr

from liplearn.files.results import read_results, write_results
from liplearn.files.tables.options import FileOptions
from liplearn.files.tables.table import read_table

FORMAT_1 = Path(__file__).parents[1] / "pipeline/rates-format-1.nc"
Y = np.random.default_rng(0).uniform(-1, 1, 40).round(2)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table.nc"


def write(path, form="NETCDF4", **variables):
    """Each variable is its type, its stored values and its attributes."""
    with netCDF4.Dataset(path, "w", format=form) as file:
        file.createDimension("row", len(Y))
        for name, (kind, values, attributes) in variables.items():
            variable = file.createVariable(name, kind, "row")
            variable.set_auto_maskandscale(False)
            variable.setncatts(attributes)
            variable[: len(values)] = values


PACKED = {"scale_factor": 0.01, "add_offset": -1.0}
STORED = (100 * Y + 100).round()
ABSENT_LAST = {
    "never written": ("f4", Y[:-1], {}),
    "valid_range": ("f4", [*Y[:-1], 7], {"valid_range": [Y.min(), Y.max()]}),
    "valid_min": ("f8", [*Y[:-1], -2], {"valid_min": -1.0}),
    "double on single": ("f4", [*Y[:-1], -999.9], {"missing_value": -999.9}),
    "packed": ("i2", STORED[:-1], PACKED),
    "packed limit": ("i2", [*STORED[:-1], 300], PACKED | {"valid_max": np.int16(200)}),
    "unpacked limit": ("i2", [*STORED[:-1], 300], PACKED | {"valid_max": 1.0}),
    "unsigned": (
        "i1",
        np.uint8([*STORED[:-1], 255]).view("i1"),
        PACKED | {"_Unsigned": "true", "missing_value": np.int8(-1)},
    ),
}


def test_whatever_the_file_declares_absent_is_an_empty_cell(path):
    for last, y in ABSENT_LAST.items():
        write(path, x=("f8", Y, {}), y=y)
        table = read_table(path, "y", options=FileOptions(missing=""))
        np.testing.assert_allclose(table.y, Y[:-1], atol=1e-6, err_msg=last)
    with pytest.raises(ValueError, match="row 40, column 'y': the cell is empty"):
        read_table(path, "y")


@pytest.mark.parametrize("attributes", [{}, {"missing_value": -999.9}])
def test_a_marker_is_found_in_single_precision(path, attributes):
    write(path, y=("f4", [*Y[:-1], -999.9], attributes))
    assert len(read_table(path, "y", options=FileOptions(missing="-999.9")).y) == len(Y) - 1


@pytest.mark.parametrize(
    ("units", "calendar", "second"),
    [
        ("months since 1990-01-01", "standard", np.datetime64("1990-02-01", "s").astype(int)),
        ("years since 1970", "standard", 365 * 86_400),
        ("days since 1971-02-15", "360_day", (360 + 45) * 86_400),
        ("hours since 1970-01-01 06:00:00", "noleap", 7 * 3_600),
    ],
)
def test_time_is_a_clock_in_any_unit_and_calendar(path, units, calendar, second):
    steps = np.delete(np.arange(len(Y) + 2), [20, 21])[::-1]
    write(path, row=("f8", steps, {"units": units, "calendar": calendar}), y=("f8", Y[::-1], {}))
    table = read_table(path, "y", ["row"], is_series=True)
    assert (table.clock, table.X[1, 0], table.y.tolist()) == ("row", second, Y.tolist())
    assert np.flatnonzero(np.diff(table.runs)).tolist() == [19]


@pytest.mark.parametrize("experiment", ["rig", "name"])
def test_a_bare_dimension_or_its_labels_tell_experiments_apart(path, experiment):
    grid = xr.Dataset({"y": (("step", "rig"), Y.reshape(2, 20).T), "name": ("rig", ["a", "bc"])})
    grid.to_netcdf(path, format="NETCDF3_CLASSIC")
    table = read_table(path, "y", experiment=experiment, is_series=True)
    assert (table.y.tolist(), table.runs.tolist()) == (Y.tolist(), [0] * 20 + [1] * 20)


@pytest.mark.parametrize(
    "form", ["NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA", "NETCDF4"]
)
def test_a_file_that_is_cut_short_is_named(path, form):
    write(path, form, y=("f8", Y, {}))
    whole = path.read_bytes()
    for length in len(whole) - 1, 50:
        path.write_bytes(whole[:length])
        with pytest.raises(ValueError, match=r"table\.nc: it is damaged"):
            read_table(path, "y")


def test_a_locked_file_is_read(path):
    write_results(xr.Dataset({"y": ("row", Y)}), path)
    with path.open("rb") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        assert (
            read_table(path, "y").y.tolist() == read_results(path).y.values.tolist() == Y.tolist()
        )


def test_damage_that_sends_hdf5_into_a_loop_is_named(path):
    content = bytearray(FORMAT_1.read_bytes())
    heap = content.index(b"GCOL") + 16
    content[heap : heap + 16] = bytes(16)
    path.write_bytes(content)
    with pytest.raises(OSError, match=r"table\.nc is damaged"):
        read_results(path)


def test_any_changed_byte_of_a_result_is_noticed(path):
    results = read_results(FORMAT_1)
    write_results(results, path)
    assert read_results(path).identical(results)
    assert xr.load_dataset(path).identical(results)
    whole = path.read_bytes()
    for at in np.random.default_rng(0).integers(len(whole) - 100, size=100):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        with pytest.raises(OSError, match=r"table\.nc is damaged"):
            read_results(path)


def test_a_result_that_another_program_has_changed_still_opens(path):
    write_results(xr.Dataset({"y": ("row", Y)}), path)
    with netCDF4.Dataset(path, "a") as file:
        file.remark = "mine"
    assert read_results(path).remark == "mine"


def test_absolute_time_is_a_clock(path):
    days = np.r_[20240110:20240132, 20240201:20240219]
    write(path, row=("f8", days + 0.5, {"units": "day as %Y%m%d.%f"}), y=("f8", Y, {}))
    table = read_table(path, "y", ["row"], is_series=True)
    assert table.X[0, 0] == np.datetime64("2024-01-10T12", "s").astype(int)
    assert not table.runs.any()


def test_a_group_is_read_with_the_coordinates_of_its_parent(path):
    write(path, row=("f8", np.arange(len(Y))[::-1], {"units": "days since 2024-01-01"}))
    with netCDF4.Dataset(path, "a") as file:
        file.createGroup("settings").createVariable("gain", "f8")
        file.createGroup("data").createVariable("y", "f8", "row")[:] = Y[::-1]
    for inputs in [], ["row"]:
        assert read_table(path, "y", inputs, is_series=True).y.tolist() == Y.tolist()
