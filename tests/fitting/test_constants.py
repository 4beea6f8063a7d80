"""`liplearn fit` with input noise, outliers and a plot."""

import json
from pathlib import Path

import formulas
import numpy as np
import pandas as pd
import pytest

import liplearn
from liplearn.cli import main
from liplearn.fitting.assess import read_task
from liplearn.fitting.bounds import find_refutation
from liplearn.fitting.least_constants import least_constants
from liplearn.fitting.task import FitTask

CONSTANTS = "log.csv --inputs a b --target $y_$ --lipschitz 3 --noise-bound 0.01"


@pytest.fixture(autouse=True)
def log(tmp_path, monkeypatch):
    """Its first input is noisy, and rows 12 and 52 of the file are wrong."""
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    X = rng.random((150, 2))
    y = np.sin(3 * X[:, 0]) + rng.uniform(-0.01, 0.01, 150)
    X[:, 0] += rng.choice([-0.03, 0.03], 150)
    y[[10, 50]] += 0.9, -0.8
    pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "$y_$": y}).to_csv("log.csv", index=False)


def fit(command, capsys):
    main(["fit", *command.split(), "--json"])
    return json.loads(capsys.readouterr().out)


def test_the_options_reach_the_bounds_the_saved_model_and_the_figure(capsys):
    assert fit(f"{CONSTANTS} --outliers 2", capsys)["refutation"]
    command = f"{CONSTANTS} --input-noise-bound 0.03 0"
    refutation = fit(f"{command} --outliers 1", capsys)["refutation"]
    assert "Rows 12 and 52 of the file" in refutation or "Rows 52 and 12 of" in refutation

    summary = fit(f"{command} --outliers 2 --save m.nc --plot fit.svg --predict log.csv", capsys)
    assert summary["refutation"] is None
    assert set(summary["bounds"]["violating_rows"]) <= {12, 52}
    bounds = liplearn.load("m.nc").predict_bounds(pd.read_csv("log.csv")[["a", "b"]], [0.03, 0])
    written = pd.read_csv("predictions.csv")[["bound_low", "bound_high"]]
    np.testing.assert_allclose(written.T, bounds, atol=1e-12)
    assert "A lower limit" in Path("fit.svg").read_text("utf-8")


def test_a_series_is_drawn_too(capsys):
    fit("log.csv --target a --lags 1 --plot fit.png", capsys)
    assert Path("fit.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("outliers", [0, 2])
def test_the_curve_is_where_the_data_stop_refuting_the_constants(outliers):
    options = {"input_noise_bound": (0.01, 0), "outliers": outliers}
    task = FitTask(file="log.csv", target="3", lipschitz=3, noise_bound=0, **options)
    table = read_task(task)
    lipschitz, noise, _ = least_constants(table, task)
    assert noise[0] > 0.3
    assert noise[-1] == 0
    for constant, bound in zip(lipschitz[:-1], noise[:-1], strict=True):
        below = task.model_copy(update={"lipschitz": constant, "noise_bound": 0.999 * bound})
        assert find_refutation(table, below, slice(None))
        if not outliers:
            reach = constant * formulas.distances(table.X, table.X, radius=[0.02, 0])
            assert 2 * bound == pytest.approx((table.y[:, None] - table.y - reach).max())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--plot fit.docx", "ends in one of"),
        ("--plot nowhere/fit.png", "folder does not exist"),
        ("--outliers 1", "either constants"),
        ("--outliers 1 --lags 1 --plot fit.png", "without lags"),
        ("--outliers -1 --plot fit.png", "--outliers"),
        ("--outliers 120 --plot fit.png", "leave none"),
        ("--input-noise-bound 1 2 3 --plot fit.png", "one for each of the inputs 'a', 'b'"),
        ("--input-noise-bound nan --plot fit.png", "--input-noise-bound"),
    ],
)
def test_impossible_options_are_refused_and_write_nothing(options, cause, capsys):
    with pytest.raises(SystemExit, match=cause):
        fit(f"log.csv --target 3 {options}", capsys)
    assert [path.name for path in Path().iterdir()] == ["log.csv"]


def test_the_curve_ends_at_no_more_than_the_true_constant():
    rng = np.random.default_rng(6)
    x = rng.random(2000)
    rows = np.c_[x + rng.uniform(-0.01, 0.01, 2000), 2 * x]
    np.savetxt("line.csv", rows, delimiter=",", header="x,y", comments="")
    task = FitTask(
        file="line.csv", target="y", input_noise_bound=(0.01,), lipschitz=9, noise_bound=0
    )
    lipschitz, noise, _ = least_constants(read_task(task), task)
    assert noise[-1] == 0
    assert 1.98 < lipschitz[-1] <= 2.002
