"""Numbers, quotation marks and rows of units, as people type them."""

import numpy as np
import pandas as pd
import pytest

# Thousands come only after the rows that settle the layout.
AMOUNTS = np.r_[np.arange(700.0, 950), np.arange(1000.0, 3000, 40)]
X = np.random.default_rng(0).random(len(AMOUNTS)).round(4)


def lines(header, *columns, separator=","):
    return "\n".join(
        [header, *(separator.join(map(str, row)) for row in zip(*columns, strict=True))]
    )


@pytest.mark.parametrize("decimals", [0, 2])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("marks", [",.", ".,", " ,", "\u202f,", "'."])
def test_marks_of_thousands_are_read_where_the_file_shows_its_decimal_mark(
    read, marks, separator, decimals
):
    spelling = str.maketrans(",.", marks)
    frame = pd.DataFrame({"x": X.astype(str), "y": [f"{y:,.{decimals}f}" for y in AMOUNTS]})
    table = read(frame.map(lambda c: c.translate(spelling)).to_csv(sep=separator, index=False), "y")
    assert (table.X[:, 0].tolist(), table.y.tolist()) == (X.tolist(), AMOUNTS.tolist())


@pytest.mark.parametrize("separator", [";", "\t"])
def test_a_point_that_nothing_explains_is_refused_until_the_decimal_mark_is_given(read, separator):
    german = [f"{y:,.0f}".replace(",", ".") for y in AMOUNTS]
    text = lines(f"x{separator}y", (100 * X).astype(int), german, separator=separator)
    with pytest.raises(ValueError, match=r"row 252, column 'y': '1.000' may .* thousands.*decimal"):
        read(text, "y")
    assert read(text, "y", decimal=",").y.tolist() == AMOUNTS.tolist()


def test_three_decimals_throughout_are_decimals_between_commas_or_tabs(read):
    for separator in ",\t":
        assert read("x,y\n1,1.250\n5,2.500".replace(",", separator), "y").y.tolist() == [1.25, 2.5]


def test_a_lone_point_among_decimal_commas_is_no_mark_of_thousands(read):
    with pytest.raises(ValueError, match=r"row 3, column 'y': '1\.234'"):
        read("x;y\n1;1,5\n5;1.234\n2;2,25", "y")


@pytest.mark.parametrize("words", [("False", "True"), ("FALSCH", "WAHR"), ("no", "Yes")])
def test_switches_are_zero_or_one_and_percentages_are_fractions(read, words):
    switch, shares = [words[int(x > 0.5)] for x in X], [f"{100 * x:.2f} %" for x in X]
    table = read(lines("valve,share,y", switch, shares, AMOUNTS), "y")
    np.testing.assert_array_equal(table.X, np.c_[X > 0.5, X])


def test_a_number_without_its_percent_sign_is_refused(read):
    with pytest.raises(ValueError, match=r"row 4, column 'y'.*percentages"):
        read("x,y\n1,5%\n5,0\n2,7\n3,8%", "y")


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
@pytest.mark.parametrize("position", [0, 1, 2])
@pytest.mark.parametrize(
    "remarks",
    [
        {40: '"', 90: '"'},
        {3: '"', 4: '"'},
        {220: '"'},
        {10: '"open', 260: '5"'},
        {10: '"two\nlines"', 20: '"a ""b"", c"', 30: '"'},
    ],
)
def test_no_quotation_mark_swallows_rows(read, remarks, position, separator):
    columns = [["x", *X], ["y", *AMOUNTS]]
    columns.insert(position, ["remark", *(remarks.get(at, "ok") for at in range(len(X)))])
    table = read(lines("", *columns, separator=separator)[1:], "y")
    assert (table.X[:, 0].tolist(), table.y.tolist()) == (X.tolist(), AMOUNTS.tolist())


def test_two_ditto_marks_in_a_row_do_not_shift_it(read):
    assert read('x,a,b,y,z\n1,p,q,2,9\n5,",",3,8\n2,p,q,7,4', "y", ["x"]).y.tolist() == [2, 3, 7]


def test_a_ditto_mark_in_a_needed_column_is_named(read):
    with pytest.raises(ValueError, match="row 3, column 'x': the cell has a stray quotation mark"):
        read('x,y\n1,2\n",3\n4,5\n",6\n7,8\n9,1', "y")


@pytest.mark.parametrize("units", ["m,kg,N", "[-],1/s,°C", ",%,", "mm,1,kPa", "m,s,N\nAvg,Avg,Max"])
def test_rows_of_units_are_left_out_with_a_note(read, units):
    table = read(lines(f"a,b,y\n{units}", X, X, AMOUNTS), "y")
    assert (table.features, table.y.tolist()) == (("a", "b"), AMOUNTS.tolist())
    assert "units: row" in table.notes[0]


def test_a_first_row_of_failed_readings_is_no_row_of_units(read):
    with pytest.raises(ValueError, match="row 2, column 'a'"):
        read(lines("a,y\nNA,NA", X, AMOUNTS), "y")
