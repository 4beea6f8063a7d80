import datetime
import gzip
from zipfile import ZipFile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.io import savemat

from liplearn.files.tables.options import FileOptions
from liplearn.files.tables.table import read_table

ROWS = [["x", "y"], [4, 1.5], [2, 2.5], [7, 0.5]]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "book.xlsx"


def save(path, hidden=(), **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)


def rewrite(path, old, new):
    with ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in part for part in parts.values())
    with ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part.replace(old, new))


def test_a_hidden_sheet_is_read_only_by_name(path):
    save(path, hidden=["old"], old=[["x", "y", "z"], [1, 9, 9]], new=ROWS)
    assert read_table(path, "y").y.tolist() == read_table(path, "2").y.tolist() == [1.5, 2.5, 0.5]
    assert read_table(path, "y", options=FileOptions(sheet="old")).y.tolist() == [9]
    with pytest.raises(ValueError, match=r"hidden one \('old'\)"):
        read_table(path, "z")


def test_a_value_that_is_merged_down_a_column_holds_for_its_rows(path):
    frame = pd.DataFrame({"x": [4, 4, 4, 7, 7, 2], "z": [3, 8, 5, 3, 9, 5], "y": np.sin(range(6))})
    frame.set_index(["x", "z"]).to_excel(path)
    table = read_table(path, "y")
    np.testing.assert_allclose(np.c_[table.X, table.y], frame)


def test_faulty_styles_do_not_matter(path):
    save(path, data=ROWS)
    rewrite(path, b"</fills>", b"<fill/></fills>")
    assert read_table(path, "y").y.tolist() == [1.5, 2.5, 0.5]


@pytest.mark.parametrize("saved", [None, 0, 8])
def test_a_formula_needs_its_saved_value(path, saved):
    save(path, data=[["x", "y", "twice"], *([*row, "=2*A2"] for row in ROWS[1:])])
    if saved is not None:
        rewrite(path, b"<v />", b"<v>%d</v>" % saved)
    if saved:
        assert read_table(path, "y").X[:, 1].tolist() == [8, 8, 8]
    else:
        with pytest.raises(ValueError, match="row 2, column 'twice': the formula has no saved"):
            read_table(path, "y")
    assert read_table(path, "y", ["x"]).y.tolist() == [1.5, 2.5, 0.5]


def test_an_error_cell_is_named_and_can_be_called_missing(path):
    save(path, data=[*ROWS, [3, "#DIV/0!"]])
    with pytest.raises(ValueError, match="row 5, column 'y': '#DIV/0!'"):
        read_table(path, "y")
    assert len(read_table(path, "y", options=FileOptions(missing="#DIV/0!")).y) == 3


def test_dates_times_switches_and_percentages_agree_with_their_text(path, read):
    day, time = datetime.date(2024, 1, 31), datetime.time
    rows = [[day, time(9), True, 0.125, 1], [day, time(0), False, 0.07, 2]]
    save(path, data=[["day", "at", "open", "share", "y"], *rows])
    text = "day,at,open,share,y\n31/01/2024,09:00,TRUE,12.5%,1\n31/01/2024,00:00,FALSE,7%,2"
    inputs = ["day", "at", "open", "share"]
    midnight = pd.Timestamp(day).timestamp()
    for table in read_table(path, "y", inputs), read(text, "y", inputs):
        assert table.X.tolist() == [[midnight, 0, 0, 0.07], [midnight, 9 * 3600, 1, 0.125]]


WRITERS = {
    "NumPy": lambda file: np.save(file, np.ones(9)),
    "zip": lambda file: np.savez(file, np.ones(9)),
    "MATLAB": lambda file: savemat(file, {"y": np.ones(9)}),
    "gzip": lambda file: file.write(gzip.compress(b"x,y\n1,2\n")),
    "Parquet": lambda file: file.write(b"PAR1\x15\x04\x15\xa0"),
    "xls": lambda file: file.write(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"),
    "binary": lambda file: file.write(np.linspace(0, 1, 99).tobytes()),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_a_binary_format_is_told_so_whatever_its_name(tmp_path, kind):
    with (tmp_path / "data.csv").open("wb") as file:
        WRITERS[kind](file)
    with pytest.raises(ValueError, match=rf"data\.csv: .*{kind}.* not read") as refusal:
        read_table(tmp_path / "data.csv", "y")
    assert "encoding" not in str(refusal.value)
