import json
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from liplearn.cli import main


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.uniform(-1, 1, (1000, 2)), columns=["a", "=b"]).assign(site="north")
    table["y"] = abs(table["a"]) + rng.uniform(-0.1, 0.1, 1000)
    table.to_csv("table.csv", index=False)
    u = rng.uniform(-1, 1, 1200)
    series = pd.DataFrame(
        {"t": range(1200), "u": u, "y": lfilter([0, 1], [1, -0.6], np.tanh(3 * u))}
    )
    series.to_csv("series.csv", index=False)


@pytest.fixture
def fit(capsys):
    def fit(command):
        main(["fit", *command.split()])
        output = capsys.readouterr().out
        return json.loads(output) if "--json" in command else output

    return fit


@pytest.fixture
def refusal():
    def refusal(command):
        with pytest.raises(SystemExit) as stop:
            main(["fit", *command.split()])
        return stop.value.code

    return refusal


def test_a_table_is_scored_beside_the_baselines_at_the_errors_that_theory_gives(fit):
    summary = fit("table.csv --target y --json")
    assert (summary["rows"], summary["rows_held_out"]) == (1000, 200)
    assert summary["features"] == ["a", "=b"]
    noise, kink = 0.2 / 12**0.5, 1 / 12**0.5
    assert summary["rmse"] == pytest.approx(noise, rel=0.15)
    assert summary["models"]["linear"]["rmse"] == pytest.approx(np.hypot(noise, kink), rel=0.1)
    assert summary["interval"]["coverage"] == pytest.approx(0.9, abs=0.06)
    text = fit("table.csv --target y")
    assert re.search(rf"interpolation +\S+ +{summary['rmse']:.4g}\n", text)
    assert "nearest neighbours" in text
    assert "'site'" in text


def test_the_seed_sets_the_split_and_inputs_may_be_listed_either_way(fit):
    first = fit("table.csv --target y --json --inputs a,=b")
    assert fit("table.csv --target 4 --json --inputs 1 2") == first
    assert fit("table.csv --target y --json --seed 1")["rmse"] != first["rmse"]


def test_a_table_in_order_of_time_holds_out_its_end(fit):
    pd.DataFrame({"x": range(100), "y": [0] * 80 + [1] * 20}).to_csv("step.csv", index=False)
    assert fit("step.csv --target y --time-series --json")["rmse"] == pytest.approx(1)


def test_true_constants_give_bounds_that_hold_the_target(fit):
    pd.DataFrame({"=b": 0.0, "a": np.linspace(-1, 1, 50)}).to_csv("new.csv", index=False)
    summary = fit("table.csv --target y --lipschitz 1 --noise-bound 0.1 --json --predict new.csv")
    assert summary["refutation"] is None
    assert summary["bounds"]["violations"] == 0
    assert 0 < summary["bounds"]["width"] < 0.3
    predictions, target = pd.read_csv("predictions.csv"), abs(np.linspace(-1, 1, 50))
    assert predictions["row"].tolist() == list(range(2, 52))
    assert ((predictions["bound_low"] <= target) & (target <= predictions["bound_high"])).all()
    np.testing.assert_allclose(predictions["predicted"], target, atol=0.06)


@pytest.mark.parametrize(("outlier", "violating_rows"), [(3, None), (19, [22])])
def test_rows_that_refute_the_constants_are_named_as_in_the_file(
    fit, tmp_path, outlier, violating_rows
):
    x = np.arange(20.0)
    x[outlier] = 0.5
    table = pd.DataFrame({"x": x, "y": 1.2 * (np.arange(20) == outlier)})
    table.loc[1, "x"] = 30
    (tmp_path / "odd.csv").write_text("A title\n" + table.to_csv(index=False))
    summary = fit(
        "odd.csv --target y --time-series --lipschitz 1 --noise-bound 0 --json --predict odd.csv"
    )
    assert (
        f"Rows 3 and {outlier + 3} of the file demand a lipschitz of at least 2.4"
        in summary["refutation"]
    )
    assert (summary["bounds"] and summary["bounds"]["violating_rows"]) == violating_rows
    assert "bound_low" not in pd.read_csv("predictions.csv")


def test_the_saved_model_gives_the_written_predictions(fit, tmp_path):
    fit("table.csv --target y --predict table.csv --output out.csv --save model.pkl")
    model = pickle.loads((tmp_path / "model.pkl").read_bytes())
    low, _ = model.predict_interval(pd.read_csv("table.csv")[["a", "=b"]])
    np.testing.assert_allclose(pd.read_csv("out.csv")["interval_low"], low)


def test_lags_make_a_dynamic_model_that_leaves_the_clock_out(fit):
    summary = fit("series.csv --target y --lags 1 2 --json")
    assert summary["features"] == ["u"]
    assert "clock" in summary["notes"][0]
    assert "interpolation" in summary["model"]
    assert summary["rmse"] < summary["models"]["linear"]["rmse"] / 3
    assert fit("series.csv --target y --lags 1 --inputs --json")["features"] == []
    assert f"validation rows: {summary['model']}." in fit("series.csv --target y --lags 1 2")


def test_the_held_out_rows_have_no_say_in_the_choice_of_model(fit):
    before = fit("series.csv --target y --lags 1 2 --json")
    series = pd.read_csv("series.csv", dtype=str)
    series.loc[960:, "y"] = "0"
    series.to_csv("series.csv", index=False)
    after = fit("series.csv --target y --lags 1 2 --json")
    assert after["rmse"] != before["rmse"]
    for name, score in before["models"].items():
        assert after["models"][name]["validation_rmse"] == score["validation_rmse"]


def test_experiments_and_gaps_restart_the_lags(fit):
    rng = np.random.default_rng(1)
    runs = [
        pd.DataFrame({"rig": f"r{k}", "y": rng.normal() * 0.9 ** np.arange(20)}) for k in range(20)
    ]
    frame = pd.concat(runs, ignore_index=True)
    frame.loc[[30, 390], "y"] = -999
    frame.to_csv("rigs.csv", index=False)
    assert fit("rigs.csv --target y --lags 1 --missing -999 --experiment rig --json")["rmse"] < 1e-9
    assert fit("rigs.csv --target y --lags 1 --missing -999 --json")["rmse"] > 0.01


def test_a_series_is_forecast_from_its_last_measured_value(fit, refusal):
    series = pd.read_csv("series.csv")[:100]
    series.assign(y=series["y"][:30]).to_csv("future.csv", index=False)
    fit("series.csv --target y --lags 1 --predict future.csv")
    predicted = pd.read_csv("predictions.csv")["predicted"]
    np.testing.assert_allclose(predicted[:30], series["y"][:30])
    assert 0 < np.std(predicted[30:] - series["y"][30:]) < 0.15

    series.assign(y=None).to_csv("future.csv", index=False)
    message = refusal("series.csv --target y --lags 1 --predict future.csv --force")
    assert "future.csv: row 2, column 'y': the cell is empty" in message


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("absent.csv --target y", "absent.csv: No such file"),
        ("table.csv --target z", "table.csv: it has no column 'z'"),
        ("table.csv --target site", "table.csv: row 2, column 'site'"),
        ("table.csv --target y --inputs", "no column of numbers is left"),
        ("table.csv --target y --test-fraction 20", "--test-fraction: "),
        ("table.csv --target y --test-fraction 0.9999", "too few are left"),
        ("table.csv --target y --lipschitz 1", "both a Lipschitz constant and a noise bound"),
        ("series.csv --target y --lags 1 --lipschitz 1 --noise-bound 1", "has no bounds"),
        ("series.csv --target y --lags 100 --test-fraction 0.05", "too few for 100 lags"),
        ("table.csv --target y --predict series.csv", "series.csv: it has no column 'a'"),
        ("table.csv --target y --output out.csv", "--output needs --predict"),
        ("table.csv --target y --save series.csv", "series.csv exists"),
        ("table.csv --target y --save ./table.csv --force", "is an input"),
        ("table.csv --target y --save nowhere/model.pkl", "its folder does not exist"),
        ("table.csv --target y --predict table.csv --save predictions.csv", "cannot share a file"),
    ],
)
def test_a_mistake_is_named_and_changes_no_file(refusal, tmp_path, command, cause):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert cause in refusal(command)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_series_with_its_newest_row_first_gives_the_same_result(fit):
    before = fit("series.csv --target y --lags 1 --json")
    pd.read_csv("series.csv", dtype=str)[::-1].to_csv("series.csv", index=False)
    assert fit("series.csv --target y --lags 1 --json")["models"] == before["models"]


@pytest.mark.parametrize("option", ["--target a", "--seed 1 --seed 2", "--save a --save b"])
def test_an_option_of_one_value_is_never_half_ignored(refusal, capsys, option):
    assert refusal(f"table.csv --target y {option}") == 2
    assert "is given twice" in capsys.readouterr().err


def test_copied_rows_do_not_flatter_the_error(fit):
    before = fit("table.csv --target y --json")
    pd.concat([pd.read_csv("table.csv", dtype=str)] * 3).to_csv("table.csv", index=False)
    after = fit("table.csv --target y --json")
    assert after["rmse"] == pytest.approx(before["rmse"], rel=0.01)
    assert after["seen_rmse"] is None


def test_a_replicated_design_has_one_error_at_its_settings_and_one_at_new_inputs(fit):
    rng = np.random.default_rng(0)
    design = pd.DataFrame(np.repeat(rng.random((40, 2)), 10, axis=0), columns=["a", "b"])
    design["y"] = np.sin(7 * design["a"]) * design["b"] + rng.normal(0, 0.005, 400)
    design.to_csv("design.csv", index=False)
    pd.concat([design[:1], 0.5 + 0 * design[:1], 2 + design[:1]]).to_csv("new.csv", index=False)
    summary = fit("design.csv --target y --json --predict new.csv")
    assert summary["rows_held_out"] == 80
    assert summary["seen_rmse"] == pytest.approx(0.005 * np.sqrt(10 / 9), rel=0.1)
    assert summary["rmse"] > 5 * summary["seen_rmse"]
    predictions = pd.read_csv("predictions.csv")
    seen, new, _ = predictions["interval_high"] - predictions["interval_low"]
    assert 5 * seen < new
    assert predictions["outside_range"].tolist() == [0, 0, 1]
    assert "replicated setting" in fit("design.csv --target y")


def test_the_model_that_validation_chose_is_the_one_that_predicts(fit):
    wide = pd.DataFrame(np.random.default_rng(0).random((300, 10))).add_prefix("x")
    wide.assign(y=wide.sum(axis=1)).to_csv("wide.csv", index=False)
    (wide / 2).to_csv("new.csv", index=False)
    assert fit("wide.csv --target y --json --predict new.csv")["model"] == "linear"
    np.testing.assert_allclose(pd.read_csv("predictions.csv")["predicted"], wide.sum(axis=1) / 2)


@pytest.mark.parametrize("drift", [0, 1])
def test_a_log_holds_out_its_latest_rows_and_promises_coverage_only_without_drift(fit, drift):
    log = pd.read_csv("table.csv").assign(time=np.arange(1000) / 4)
    log["y"] += drift * np.linspace(0, 1, 1000)
    log[::-1].to_csv("log.csv", index=False)
    summary = fit("log.csv --target y --json --predict log.csv")
    assert (summary["features"], summary["split"]) == (["a", "=b"], "time")
    assert summary["interval"]["nominal"] == (None if drift else 0.9)
    assert np.isinf(pd.read_csv("predictions.csv")["interval_low"]).all() == drift
    assert ("no coverage is promised" in fit("log.csv --target y")) == drift
    if drift:  # the mean of the ramp's last fifth, less that of the rest
        assert summary["rmse"] == pytest.approx(0.5, rel=0.15)
    assert fit("log.csv --target y --json --shuffle")["split"] == "random"


def test_a_curve_against_its_clock_is_read_between_its_points_and_not_beyond(fit):
    time = np.arange(200) / 10
    pd.DataFrame({"time": time, "y": np.sin(time)}).to_csv("curve.csv", index=False)
    pd.DataFrame({"time": [3.05, 25]}).to_csv("new.csv", index=False)
    assert fit("curve.csv --target y --json --predict new.csv")["rmse"] < 0.05
    between, beyond = pd.read_csv("predictions.csv").itertuples()
    assert between.predicted == pytest.approx(np.sin(3.05), abs=0.01)
    assert (beyond.interval_high, beyond.outside_range) == (np.inf, 1)


def test_a_likely_marker_stops_the_fit_until_it_is_called_missing_or_real(fit, refusal):
    table = pd.read_csv("table.csv")
    table.loc[[5, 400, 700], "y"] = -200
    table.to_csv("table.csv", index=False)
    assert "-200" in refusal("table.csv --target y")
    assert fit("table.csv --target y --json --missing -200")["rows_used"] == 997
    assert fit("table.csv --target y --json --real -200")["rows_used"] == 1000


def test_a_rare_regime_is_fitted_and_a_lone_slip_is_left_out(fit):
    table = pd.read_csv("table.csv").assign(bypass=np.arange(1000) % 200 == 7)
    table.assign(y=table["y"] + 50 * table["bypass"]).to_csv("regime.csv", index=False)
    assert fit("regime.csv --target y --json")["rows_used"] == 1000
    table.loc[[40, 640], "y"] = [50, 61]
    table.to_csv("slips.csv", index=False)
    assert fit("slips.csv --target y --json")["rows_used"] == 998


def test_a_shuffled_clock_of_numbers_is_an_input(fit):
    design = pd.DataFrame({"time": np.repeat(range(10), 8), "heat": np.tile(range(20, 28), 10)})
    design.assign(y=design["time"] * design["heat"]).to_csv("cure.csv", index=False)
    assert fit("cure.csv --target y --json")["features"] == ["heat"]
    assert fit("cure.csv --target y --json --shuffle")["features"] == ["time", "heat"]
