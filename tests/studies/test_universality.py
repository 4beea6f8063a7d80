import math
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import tent_example
import xarray as xr
import yaml
from loops import claims_of, results_of
from scipy.stats import wasserstein_distance_nd
from workflows import run_with

from liplearn import LipschitzRegressor
from liplearn.analysis.margins import Margins
from liplearn.analysis.verdicts import Judge
from liplearn.estimators.losses import Loss
from liplearn.problems.processes import Sine, Step
from liplearn.studies.universality import FIGURES, claims, figures, parts
from liplearn.studies.universality.best import best_in_class
from liplearn.studies.universality.forecasters import (
    Forecasters,
    LinearForecaster,
    NeighbourForecaster,
)
from liplearn.studies.universality.mixing import wasserstein
from liplearn.studies.universality.reading import runs, step_floors
from liplearn.studies.universality.settings import Case, Settings
from liplearn.studies.universality.simulation import simulate


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A small run of built-in cases beside the user's process of the documentation."""
    folder = tmp_path_factory.mktemp("universality")
    (folder / "tent.py").write_text(tent_example.SOURCE)
    section = yaml.safe_load(tent_example.CONFIG)["universality"]
    section["cases"]["tent"]["forecasters"] = ["paper", "fixed", "oracle", "linear"]
    section |= {"replicates": 8, "max_size": 4096, "steps": 200}
    section["include"] = ["step-squared", "sticky-mixing"]
    run_with(folder, {"studies": ["universality"], "universality": section}, "results/claims.csv")
    return folder


@pytest.fixture(scope="module")
def results(folder):
    return xr.load_dataset(folder / "results/universality.nc")


@pytest.fixture(scope="module")
def edges(tmp_path_factory):
    """Cases on either side of each assumption, with the exact minimiser to keep them quick."""
    step = {"process": "step", "loss": "squared", "forecasters": ["oracle_power"]}
    fixed = {"forecasters": ["oracle_fixed"], "max_size": 2**13}
    cases = {
        "frozen": fixed | {"fixed_factor": 0.8},
        "ample": fixed | {"fixed_factor": 1.1},
        "two-frozen": {"process": "two_lags", "forecasters": ["fixed"], "fixed_factor": 0.9},
        "slow": step | {"exponent": 0.33},
        "fast": step | {"exponent": 1},
        "short": {"process": "fading", "loss": "squared", "window": 3, "forecasters": ["paper"]},
    }
    section = {"include": [], "cases": cases, "replicates": 4, "max_size": 2048, "steps": 200}
    return results_of("universality", section, tmp_path_factory.mktemp("edges"))


@pytest.mark.parametrize(
    ("claim", "case", "quantity", "role"),
    [
        ("Theorem 2", "tent", "population excess, network, paper's", "test"),
        ("Theorem 2", "tent", "prequential excess, oracle", "test"),
        ("Theorem 2", "step-squared", "population excess over the class's best, oracle", "test"),
        ("Theorem 2", "step-squared", "population excess, oracle, fixed", "control"),
        ("Error floor", "step-squared", "best", "test"),
        ("Error floor", "step-squared", "no bound", "control"),
        ("Lemma 1", "sticky-mixing", "tail", "test"),
        ("Lemma 1", "sticky-mixing", "exponential", "control"),
        ("Lemma 3", "tent-mixing", "independent", "test"),
        ("Lemma 3", "tent-mixing", "blocks", "control"),
    ],
)
def test_tests_are_supported_and_controls_are_not(folder, claim, case, quantity, role):
    table = pd.read_csv(folder / "results/claims.csv").query("claim == @claim and case == @case")
    rows = table[table["quantity"].str.contains(quantity)]
    assert rows["role"].tolist() == [role]
    assert (rows["verdict"].item() == "supported") == (role == "test")


@pytest.mark.parametrize(
    ("case", "role", "verdict"),
    [
        ("frozen", "control", "contradicted"),
        ("ample", "extension", "supported"),
        ("two-frozen", "control", "inconclusive"),
        ("slow", "extension", "supported"),
        ("short", "control", "contradicted"),
    ],
)
def test_the_limit_is_told_from_a_near_miss_under_both_losses(edges, case, role, verdict):
    rows = claims_of(edges).query("claim == 'Theorem 2' and case == @case").head(2)
    assert rows["quantity"].str.split().str[0].tolist() == ["population", "prequential"]
    assert set(zip(rows["role"], rows["verdict"], strict=True)) == {(role, verdict)}


def test_a_slope_alone_would_pass_the_frozen_bound(edges):
    excess = edges["population"].sel(case="frozen", forecaster="oracle_fixed")
    assert Judge(Margins()).vanishes(excess).verdict == "supported"


def test_a_bound_that_grows_like_the_sample_overfits(edges):
    rows = claims_of(edges).query("case == 'fast'")
    assert rows["role"].tolist() == ["control"] * 2
    assert "supported" not in set(rows["verdict"])
    assert [best["exponent"] for best in claims.facts(edges)["best_exponents"]] == [0.33] * 4


@pytest.mark.parametrize(("forecaster", "holds"), [("oracle", True), ("linear", False)])
def test_lemma_2_holds_for_the_minimiser_alone(results, forecaster, holds):
    """With its supremum over two functions only, which makes it harder to meet."""
    tent = results.sel(case="tent", n=[256, 512, 1024, 2048], replicate=range(4))
    run, best = (tent.sel(forecaster=name) for name in (forecaster, "best_in_class"))
    gap = np.maximum(run["in_sample"], run["population"]) - best["population"]
    deviations = (abs(each["in_sample"] - each["population"]) for each in (run, best))
    assert (gap <= 2 * np.maximum(*deviations)).all() == holds


@pytest.mark.parametrize("loss", [Loss(), Loss("pinball", 0.75)], ids=str)
def test_the_best_of_a_class_is_what_the_exact_minimiser_tends_to(loss):
    process, rng = Sine(), np.random.default_rng(0)
    windows, outcomes = process.sample(2**14, 2, rng).swapaxes(0, 1)
    exact = LipschitzRegressor(1.5, loss=loss.name, quantile=loss.quantile).fit(windows, outcomes)
    best, grid = best_in_class(process, loss, 1.5, windows), np.linspace(0, 1, 999)[:, None]
    least, near = (process.risk(windows, f(windows), loss).mean() for f in (best, exact.predict))
    assert least < near < least + 2e-4
    assert np.abs(np.diff(best(grid)[:, 0]) * 998).max() == pytest.approx(1.5)


def test_the_prequential_floor_is_the_mean_over_the_steps_forecast(results):
    (run,) = runs(results.sel(case="step-squared"), "paper").values()
    bounds = [2 * math.log(2 ** int(math.log2(step))) ** (1 / 4) for step in range(256, 4096)]
    assert step_floors(run)["regret"][-1] == pytest.approx(np.mean(Step.FLOOR / np.array(bounds)))


def test_the_parts_are_the_floor_and_what_each_fit_adds(tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "IDEAL_STEPS", 500)
    monkeypatch.setattr(parts, "HELD_OUT", 2**12)
    case = {"process": "step", "loss": "squared", "experiment": "parts", "width": 1, "depth": 1}
    section = {"include": [], "cases": {"a": case}, "replicates": 4, "max_size": 1024, "steps": 50}
    results = results_of("universality", section, tmp_path)
    rows = claims.facts(results)["parts"][0]["rows"]
    assert [row["floor"] for row in rows[:2]] == pytest.approx([0.0102, 0.00255], rel=0.15)
    # One unit cannot follow three jumps, and the oracle fits more noise under a larger bound.
    assert all(row["architecture"] > 0.02 for row in rows)
    assert 0 < rows[0]["sample"] < rows[-1]["sample"] / 4
    assert set(figures.universality_parts(results, None).table["axis"]) == {
        "bound",
        "size",
        "width",
    }


def test_algebraic_mixing_is_an_extension(results):
    algebraic = results.sel(case=["tent"]).assign_coords(mixing=("case", ["algebraic"]))
    roles = {c.role for c in claims.claims(algebraic, Judge(Margins())) if c.claim == "Theorem 2"}
    assert roles == {"extension", "control"}


@pytest.mark.parametrize(
    ("process", "inputs", "m"), [("sine", 1, 2), ("sparse", 8, 9), ("vector", 2, 4)]
)
@pytest.mark.parametrize("size", [256, 2**14])
def test_each_network_is_given_the_bound_of_its_schedule(process, inputs, m, size):
    case = Case(process=process, constant=3, fixed_factor=0.72)
    forecasters = Forecasters(case, case.make_process(), held_out=None, random_state=0)
    expected = {
        "paper": 3 * math.log(size) ** (1 / (m + 2)),
        "power": size ** (1 / (inputs + 2)),
        "fixed": 4.5 / 4.6 * 0.8 * math.pi * 0.72,
        "unbounded": math.inf,
    }
    given = {name: forecasters.make(name, size).lipschitz for name in expected}
    assert given == pytest.approx(expected)


def test_on_the_step_process_the_networks_use_their_bound_and_never_beat_the_best(results):
    step = results.sel(case="step-squared", n=[256, 512, 1024, 2048], replicate=range(4))
    paper, best = step.sel(forecaster="paper"), step.sel(forecaster="best_in_class")
    shares = paper["measured_slope"] / (2 * np.log(paper["n"]) ** (1 / 4))
    assert 0.95 < shares.min() <= shares.max() <= 1
    assert (paper["population"] > best["population"]).all()


def test_the_papers_schedule_starts_below_the_best_constant_and_passes_it():
    for case in Settings().all_cases.values():
        best, bound = case.labels()["best_lipschitz"], case.schedules().bound
        if case.constant is None and best < math.inf:
            assert bound("paper", 256) < best < bound("paper", case.max_size)


def test_the_scores_are_those_of_a_plain_loop():
    case = Case(loss="squared", forecasters=["linear"], max_size=1024)
    scores = simulate(case, [np.random.SeedSequence(3)]).sel(forecaster="linear", n=1024)
    x = Sine().sample(1, 1025, np.random.default_rng(3))[0, :, 0]

    def errors(size, steps):
        line = np.polyfit(x[:size], x[1 : size + 1], 1)
        return (x[1:][steps] - np.polyval(line, x[:-1][steps])) ** 2

    optimum = Sine().optimal_risk(Loss("squared"))
    online = np.r_[errors(256, slice(256, 512)), errors(512, slice(512, 1024))]
    assert scores["prequential"].item() == pytest.approx(online.mean() - optimum)
    assert scores["in_sample"].item() == pytest.approx(errors(1024, slice(None)).mean() - optimum)
    assert scores["population"].item() == pytest.approx(scores["in_sample"].item(), rel=0.15)


@pytest.mark.parametrize("experiment", ["forecast", "mixing"])
def test_a_replicate_depends_on_its_seed_alone(experiment):
    case = Case(experiment=experiment, forecasters=["paper"], max_size=1024, steps=20)
    seeds = np.random.SeedSequence(0).spawn(2)
    both = simulate(case, seeds)
    xr.testing.assert_identical(both.isel(replicate=[1]), simulate(case, seeds[1:]))
    assert not both.isel(replicate=0).equals(both.isel(replicate=1))


def test_the_baselines_estimate_the_statistic_of_the_loss():
    rng = np.random.default_rng(0)
    windows = rng.random((20_000, 1))
    outcomes = windows / 2 + rng.uniform(0, 0.4, windows.shape)
    loss = Loss("pinball", 0.75)
    for model in [LinearForecaster(loss), NeighbourForecaster(loss, 1000)]:
        forecasts = model.fit(windows, outcomes).predict(np.array([[0.2], [0.8]]))
        np.testing.assert_allclose(forecasts, [[0.4], [0.7]], atol=0.015)


@pytest.mark.parametrize("dimension", [1, 3])
def test_the_wasserstein_distance_is_scipys(dimension):
    samples = np.random.default_rng(0).random((2, 20, dimension))
    assert wasserstein(*samples) == pytest.approx(wasserstein_distance_nd(*samples))


@pytest.mark.parametrize(
    ("case", "drawn"),
    [("tent", {"excess", "losses"}), ("sticky-mixing", {"discrepancy", "blocking"})],
)
def test_figures_say_so_when_their_cases_are_absent(results, case, drawn):
    tables = {
        name: getattr(figures, name)(results.sel(case=[case]), None).table for name in FIGURES
    }
    assert {name.split("_")[1] for name, table in tables.items() if "note" not in table} == drawn


def test_the_figures_of_schedules_and_windows_show_their_cases(edges):
    assert set(figures.universality_schedules(edges, None).table["case"]) == {"slow", "fast"}
    table = figures.universality_window(edges, None).table
    assert (table["mean"] > table["floor"]).all()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"max_size": 3000}, "power of two"),
        ({"max_size": 2**21}, "less than or equal"),
        ({"cases": {"a": {"forecasters": ["paper", "paper"]}}}, "only once"),
        ({"cases": {"a": {"loss": "pinball", "quantile": 0.95}}}, "quantiles from"),
        ({"cases": {"a": {"window": 2}}}, "reads only 1"),
        ({"cases": {"a": {"experiment": "parts"}}}, "needs squared loss"),
        ({"cases": {"a": {"process": "faulty:Escapes"}}}, r"\[0, 1\]"),
        ({"cases": {"a": {"process": "faulty:Flat"}}}, "best_forecast"),
        ({"cases": {"a": {"process": "faulty:Long"}}}, "at most two"),
        ({"cases": {"a": {"process": "builtins:dict"}}}, "contract"),
    ],
)
def test_bad_settings_are_named(settings, message, tmp_path, monkeypatch):
    (tmp_path / "faulty.py").write_text("""
from liplearn.problems.processes import Sine

class Escapes(Sine):
    half_width = 0.5

class Flat(Sine):
    def best_forecast(self, windows, loss):
        return windows[:, 0]

class Long(Sine):
    window = 3
""")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ValueError, match=message):
        Settings.model_validate(settings)


def test_without_jax_the_study_says_what_to_do_and_the_others_need_nothing():
    code = """
import sys
sys.modules["jax"] = None
from liplearn.pipeline.config import load_config
print(load_config({"studies": ["rates"]}).studies)
load_config({})
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout == "['rates']\n"
    assert "pip install '.[neural]', or leave universality out" in result.stderr


def test_a_running_mean_does_not_vouch_for_a_forecaster_that_has_stalled(edges):
    stalled = edges.copy(deep=True)
    run = {"case": "slow", "forecaster": "oracle_power"}
    stalled["population"].loc[run] = 0 * stalled["population"].loc[run] + 0.01
    rows = claims_of(stalled).query("claim == 'Theorem 2' and case == 'slow'")
    assert rows["verdict"].tolist() == ["contradicted", "inconclusive"]


def test_a_sample_that_adds_to_a_low_floor_does_not_contradict_it(tmp_path):
    case = {"process": "step", "loss": "squared", "forecasters": ["oracle"], "constant": 20}
    section = {"include": [], "cases": {"steep": case}, "max_size": 8192}
    rows = claims_of(results_of("universality", section, tmp_path)).query("claim == 'Error floor'")
    assert set(rows[rows["quantity"].str.contains("oracle")]["verdict"]) == {"inconclusive"}


def test_the_best_function_of_a_steep_class_is_no_worse_than_plain_ramps():
    process, loss, grid = Step(), Loss("absolute"), (np.arange(8192)[:, None] + 0.5) / 8192
    ramps = LipschitzRegressor(200, loss="squared").fit(grid, process.best_forecast(grid, loss))
    fits = [best_in_class(process, loss, 200, grid), ramps.predict]
    best, plain = (process.risk(grid, fit(grid), loss).mean() for fit in fits)
    assert best <= plain + 2e-5


def test_a_case_in_which_no_forecaster_can_run_is_refused():
    with pytest.raises(ValueError, match="needs a scalar process"):
        Case(process="vector", forecasters=["oracle"])
