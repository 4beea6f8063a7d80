"""A file to predict for is read in the light of the fitted one, and a refusal names its cause."""

import numpy as np
import pandas as pd
import pytest

from liplearn.fitting.assess import assess, read_task
from liplearn.fitting.prediction import read_queries
from liplearn.fitting.task import FitTask

GERMAN = "a;b;y\n1,5;2;3\n2,5;4;5\n"
DAY_FIRST = "a,b,y\n30/06/2024,2,3\n01/07/2024,4,5\n"
MONTH_FIRST = "a,b,y\n06/30/2024,2,3\n07/01/2024,4,5\n"
YEAR_FIRST = "a,b,y\n24/06/29,1,2\n24/06/30,2,3\n24/07/01,4,5\n"
PERCENT = "a,b,y\n10%,2,3\n30%,4,5\n"


def seconds(date):
    return pd.Timestamp(date).timestamp()


@pytest.fixture
def first_query(tmp_path):
    def first_query(fitted, queries):
        task = FitTask(file=tmp_path / "fitted.csv", target="y", inputs=["a", "b"])
        task.file.write_text(fitted)
        if isinstance(queries, str):
            (path := tmp_path / "new.csv").write_text(queries)
        else:
            pd.DataFrame(queries).to_excel(path := tmp_path / "new.xlsx", index=False)
        return read_queries(path, read_task(task), task).X[0, 0]

    return first_query


@pytest.mark.parametrize(
    ("fitted", "queries", "value"),
    [
        (GERMAN, "a\tb\n1.200\t2\n", 1200),
        (GERMAN, "a;b\n1,200;2\n", 1.2),
        (GERMAN, "a\tb\n1.200\t2.5\n", 1.2),
        (GERMAN, "a,b\n1.200,2\n", 1.2),
        ("a,b,y\n1.5,2,3\n2.5,4,5\n", "a;b\n1.200;2\n", 1.2),
        (DAY_FIRST, "a,b\n02/07/2024,1\n03/07/2024,1\n", seconds("2024-07-02")),
        (DAY_FIRST, "a,b\n02/07/2024,1\n02/13/2024,1\n", seconds("2024-02-07")),
        (MONTH_FIRST, "a,b\n02/07/2024,1\n", seconds("2024-02-07")),
        (MONTH_FIRST, "a,b\n02.07.2024,1\n", seconds("2024-07-02")),
        (YEAR_FIRST, "a,b\n24/07/02,1\n", seconds("2024-07-02")),
        (PERCENT, "a,b\n20%,1\n0,1\n", 0.2),
        (PERCENT, {"a": [0.2], "b": [1]}, 0.2),
    ],
)
def test_the_fitted_file_settles_only_what_the_other_leaves_open(
    first_query, fitted, queries, value
):
    assert first_query(fitted, queries) == value


@pytest.mark.parametrize(
    ("fitted", "queries", "message"),
    [
        (PERCENT, "a,b\n20,1\n", "row 2, column 'a': '20' may be a percentage"),
        (PERCENT, {"a": [20], "b": [1]}, "with a % sign"),
        ("a,b,y\n2024-06-30,2,3\n2024-07-01,4,5\n", "a,b\n02/07/2024,1\n", "the month or the year"),
    ],
)
def test_a_doubt_that_remains_is_named(first_query, fitted, queries, message):
    with pytest.raises(ValueError, match=message):
        first_query(fitted, queries)


def test_a_drop_in_the_rate_is_named_with_a_remedy(tmp_path):
    task = FitTask(file=tmp_path / "log.csv", target="y", lags=1)
    u, y = np.random.default_rng(0).random((2, 200))
    pd.DataFrame({"time": np.r_[0:120, 120:920:10], "u": u, "y": y}).to_csv(task.file, index=False)
    with pytest.raises(ValueError, match=r"log.csv: .* gap in 'time': rows 123, .* resample"):
        assess(read_task(task), task, seed=0)


@pytest.mark.parametrize("word", ["NA", ""])
def test_a_note_says_why_a_sparse_column_is_no_input_and_its_remedy_works(tmp_path, word):
    (file := tmp_path / "data.csv").write_text(f"a,b,y\n1.5,7,2\n{word},3,4\n{word},5,1\n")
    (note,) = read_task(FitTask(file=file, target="y")).notes
    assert f"cells are no numbers, such as {word!r}: 'a'" in note
    table = read_task(FitTask(file=file, target="y", inputs=["a", "b"], missing=word))
    assert table.X.tolist() == [[1.5, 7]]
