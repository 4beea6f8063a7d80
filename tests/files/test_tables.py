import numpy as np
import openpyxl
import pandas as pd
import pytest
import xarray as xr

from liplearn.files.tables import cells
from liplearn.files.tables.options import MAX_BYTES, MAX_COLUMNS, FileOptions
from liplearn.files.tables.table import read_table

NAMES = ["speed", "temp °C", "power"]
# More rows than the reader inspects to settle the layout.
VALUES = np.random.default_rng(0).normal(0, 300, (cells.HEAD_ROWS + 50, 3)).round(2)
VALUES[:, 0] = VALUES[:, 0].round()
FRAME = pd.DataFrame(VALUES, columns=NAMES).astype({"speed": int})


def csv(frame=FRAME, **style):
    return frame.to_csv(**{"index": False, "lineterminator": "\n"} | style)


def aligned(header=True, **style):
    rows = [NAMES] * header + [line.split(";") for line in csv(sep=";", **style).splitlines()[1:]]
    return "".join("".join(f"{cell:>12}" for cell in row) + "\n" for row in rows)


def with_line(text, number, line):
    lines = text.splitlines()
    lines.insert(number - 1, line)
    return "\n".join(lines)


def assert_clean(table):
    np.testing.assert_array_equal(np.column_stack([table.X, table.y]), VALUES)
    assert table.rows_read == len(VALUES)


WITH_HEADER = {
    "commas": csv(),
    "semicolons": csv(sep=";"),
    "tabs": csv(sep="\t"),
    "decimal commas": csv(sep=";", decimal=","),
    "decimal commas in quotes": csv(decimal=","),
    "decimal commas and tabs": csv(sep="\t", decimal=","),
    "byte-order mark": "\ufeff" + csv(),
    "CRLF": csv(lineterminator="\r\n"),
    "CR": csv(lineterminator="\r"),
    "trailing separators": csv().replace("\n", ",\n"),
    "padding": csv().replace(",", " , "),
    "quotes": csv(quoting=1),
    "blank rows": "\n" + with_line(with_line(csv(), 220, ",,"), 4, "  ") + "\n\n",
    "title": 'Power, 5" pipe\n\n' + csv(),
    "title that is the target's name": "power\n" + csv(),
    "padded title": "Test 7;;\n;;\n" + csv(sep=";", decimal=","),
    "export details": "Rows,250\nTarget,power\n" + csv(),
    "closing remark": csv() + "\nMeasured by Ada\n",
    "aligned": aligned(),
    "aligned with a title": "Run 3 of the rig\n\n" + aligned(),
    "aligned with decimal commas": aligned(decimal=","),
    "aligned by tabs": csv(sep="\t").replace("\t-", "\t\t-").replace("temp °C", '"temp °C"'),
    "comment as header": "# " + csv(),
    "MATLAB's comment as header": '% speed "temp °C" power\n' + csv(sep=" ", header=False),
    "R's row names": '"speed" "temp °C" "power"\n'
    + csv(FRAME.rename(str), sep=" ", header=False, index=True, quoting=2),
    "typographic minus": csv().replace("-", "−"),
    "index without a name": csv(index=True),
    "text and dates": csv(FRAME.assign(site="a; b, c", day="31.01.2024")),
}


@pytest.mark.parametrize("form", WITH_HEADER)
def test_a_file_as_people_save_it_reads_like_the_clean_one(read, form):
    table = read(WITH_HEADER[form])
    assert_clean(table)
    assert [*table.features, table.target] == NAMES


@pytest.mark.parametrize(
    "text",
    [
        csv(header=False),
        csv(header=False, sep=";", decimal=","),
        csv(header=False, sep=" "),
        csv(header=False, sep="\t").replace("\n", "\t\n"),
        "Rig A\n" + csv(header=False),
        aligned(header=False),
        csv(),
        csv(sep=" ").replace('"temp °C"', "temp").replace("speed", "# speed"),
    ],
    ids=range(8),
)
def test_columns_go_by_number_from_one_with_or_without_a_header(read, text):
    assert_clean(read(text, target="3"))


def test_names_ignore_case_and_the_form_of_accents_unless_that_confuses_two(read):
    assert read("x,Débit \n1,2\n3,5\n", target="de\u0301bit").target == "Débit"
    assert read("t,T\n1,2\n3,5\n", target="T").y.tolist() == [2, 5]


def test_whatever_is_left_out_is_named(read):
    frame = FRAME.assign(site="north", day="2024-01-31", period=[4] + [None] * (len(FRAME) - 1))
    notes = " ".join(read("Rig A\n" + with_line(csv(frame), 9, "")).notes)
    for mention in ("'site'", "'day'", "'period'", "title: the text down to row 1", "row 10"):
        assert mention in notes


@pytest.mark.parametrize("row", [2, 230])
@pytest.mark.parametrize("cell", ["", "n/a", "NaN", "inf", "#DIV/0!", '"1,23.5"', "1_0", "True"])
def test_a_needed_cell_that_is_no_number_is_named_by_file_row_and_column(read, row, cell):
    text = with_line(csv(), row, f"1,{cell},3")
    with pytest.raises(ValueError, match=rf"my data\.csv: row {row}, column 'temp °C'"):
        read(text)
    assert len(read(text, inputs=["speed"]).y) == len(VALUES) + 1


@pytest.mark.parametrize(("cell", "marker"), [("", ""), ("NA", "NA"), ("-999.0", "-999")])
def test_a_missing_marker_leaves_its_rows_out_and_breaks_the_series(read, cell, marker):
    table = read(with_line(csv(), 12, f"1,{cell},3"), missing=[marker])
    np.testing.assert_array_equal(table.y, VALUES[:, 2])
    assert table.rows_read == len(VALUES) + 1
    assert table.notes == ("Left out for a missing value: row 12.",)
    assert table.row_numbers[9:11].tolist() == [11, 13]
    assert np.flatnonzero(np.diff(table.runs)).tolist() == [9]


def test_interleaved_experiments_are_gathered_in_order(read):
    table = read("rig,y\nb,1\na,2\nb,3\na,4\nb,7\n", target="y", experiment="rig")
    assert table.y.tolist() == [1, 3, 7, 2, 4]
    assert table.runs.tolist() == [0, 0, 0, 1, 1]


@pytest.mark.parametrize(
    ("text", "target", "cause", "remedy", "expected"),
    [
        ("x;y\n1;1,234\n2;5,678\n", "y", "row 2, column 'y'", {"decimal": ","}, [1.234, 5.678]),
        ("y\n1,5\n2,25\n", "y", "one column with decimal commas", {"decimal": ","}, [1.5, 2.25]),
        ("0,1,2\n5,6,7\n8,9,3\n", "2", "names or data", {"header": 1}, [7, 3]),
        ("0,1,2\n5,6,7\n8,9,3\n", "2", "names or data", {"header": 0}, [1, 6, 9]),
        ("°C,y\n1,2\n".encode("cp1252"), "y", "not utf-8 text", {"encoding": "cp1252"}, [2]),
    ],
)
def test_an_ambiguous_file_is_refused_until_an_option_settles_it(
    read, text, target, cause, remedy, expected
):
    with pytest.raises(ValueError, match=cause):
        read(text, target)
    assert read(text, target, **remedy).y.tolist() == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it is empty"),
        ("speed,power\n", "no data rows"),
        ("speed,watts\n1,2\n", "no column 'power'. Its columns are 'speed', 'watts'"),
        ("power\n1\n\n3\n", "row 3, column 'power': the cell is empty"),
        ("power,power\n1,2\n", "2 columns are called 'power'"),
        (with_line(csv(), 230, "1,2,5,3"), "row 230 has 4 cells, but the header has 3"),
        (with_line(csv(), 230, "1,2,5,3,5"), "line 230"),
        (with_line(aligned(), 230, "1 3"), "row 230 has 2 cells"),
        (with_line(csv(sep=";", decimal=","), 230, "1.234;2;3"), "row 230, column 'speed'"),
    ],
    ids=range(9),
)
def test_a_faulty_file_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)


def test_the_target_cannot_also_be_an_input(read):
    with pytest.raises(ValueError, match="'power' would be used twice"):
        read(csv(), inputs=["speed", "3"])


def test_a_file_past_a_limit_is_refused(tmp_path, read):
    path = tmp_path / "huge.csv"
    with path.open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(ValueError, match="the limit is 500 MB"):
        read_table(path, "y")
    with pytest.raises(ValueError, match="the limit is 2,000 columns"):
        read("power" + ",x" * MAX_COLUMNS + "\n1" + ",1" * MAX_COLUMNS)


def test_a_workbook_reads_like_the_clean_file_whatever_surrounds_the_table(tmp_path):
    path = tmp_path / "book.XLSX"
    frame = FRAME.assign(day=pd.Timestamp("2024-01-31")).astype({"speed": str})
    with pd.ExcelWriter(path, engine="openpyxl") as book:
        pd.DataFrame({"Notes": ["by Ada"]}).to_excel(book, sheet_name="notes")
        frame.to_excel(book, sheet_name="data", index=False, startrow=2, startcol=1)
        book.sheets["data"]["A1"] = "Rig A"
    table = read_table(path, "power")
    assert_clean(table)
    assert table.row_numbers[0] == 4
    assert "the sheet 'data'" in table.notes[0]
    with pytest.raises(ValueError, match="no sheet 'other'"):
        read_table(path, "power", options=FileOptions(sheet="other"))


def test_a_stray_cell_far_away_does_not_fill_the_memory(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD100000"] = "y"
    book.save(tmp_path / "sparse.xlsx")
    with pytest.raises(ValueError, match="the limit is"):
        read_table(tmp_path / "sparse.xlsx", "y")


@pytest.mark.parametrize("name", ["broken.xlsx", "broken.nc", "old.xls"])
def test_a_file_that_is_not_what_its_name_says_is_named(tmp_path, name):
    (tmp_path / name).write_text(csv(), encoding="utf-8")
    with pytest.raises(ValueError, match=name):
        read_table(tmp_path / name, "power")


def test_netcdf_reads_like_the_clean_file(tmp_path):
    FRAME.to_xarray().assign(height=3.0).to_netcdf(tmp_path / "table.nc")
    table = read_table(tmp_path / "table.nc", "power")
    assert_clean(table)
    assert "'height'" in table.notes[0]


def test_a_netcdf_grid_gives_a_row_a_point_and_has_no_order_without_experiments(tmp_path):
    x, rig = np.array([0.0, 1.0, 2.5]), np.array([10, 20])
    grid = xr.Dataset({"z": (("x", "rig"), np.add.outer(x, rig))}, {"x": x, "rig": rig})
    grid.to_netcdf(tmp_path / "grid.nc")
    table = read_table(tmp_path / "grid.nc", "z")
    np.testing.assert_array_equal(table.X.sum(axis=1), table.y)
    assert table.runs is None
    by_rig = read_table(tmp_path / "grid.nc", "z", experiment="rig")
    assert by_rig.y.tolist() == [10, 11, 12.5, 20, 21, 22.5]
