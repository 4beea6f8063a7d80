import math
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import tent_example
import xarray as xr
import yaml
from scipy.stats import wasserstein_distance_nd
from workflows import run_with

from liplearn.analysis.margins import Margins
from liplearn.analysis.verdicts import Judge
from liplearn.estimators.losses import Loss
from liplearn.problems.processes import Sine
from liplearn.studies.universality import FIGURES, claims, figures
from liplearn.studies.universality.forecasters import (
    Forecasters,
    LinearForecaster,
    NeighbourForecaster,
)
from liplearn.studies.universality.mixing import wasserstein
from liplearn.studies.universality.settings import Case, Settings
from liplearn.studies.universality.simulation import simulate


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A small run of built-in cases beside the user's process of the documentation."""
    folder = tmp_path_factory.mktemp("universality")
    (folder / "tent.py").write_text(tent_example.SOURCE)
    section = yaml.safe_load(tent_example.CONFIG)["universality"]
    section["cases"]["tent"]["forecasters"] = ["paper", "fixed", "oracle", "linear"]
    section |= {"replicates": 4, "max_size": 2048, "steps": 200}
    section["include"] = ["step-squared", "sticky-mixing"]
    run_with(folder, {"studies": ["universality"], "universality": section}, "results/claims.csv")
    return folder


@pytest.fixture(scope="module")
def results(folder):
    return xr.load_dataset(folder / "results/universality.nc")


@pytest.mark.parametrize(
    ("claim", "case", "quantity", "role"),
    [
        ("Theorem 2", "tent", "paper's", "test"),
        ("Theorem 2", "step-squared", "fixed", "control"),
        ("Error floor", "step-squared", "best", "test"),
        ("Error floor", "step-squared", "paper's schedule", "test"),
        ("Error floor", "step-squared", "no bound", "control"),
        ("Lemma 1", "sticky-mixing", "tail", "test"),
        ("Lemma 1", "sticky-mixing", "exponential", "control"),
        ("Lemma 2", "tent", "oracle", "test"),
        ("Lemma 2", "tent", "linear", "control"),
        ("Lemma 3", "tent-mixing", "independent", "test"),
        ("Lemma 3", "tent-mixing", "blocks", "control"),
    ],
)
def test_tests_are_supported_and_controls_are_not(folder, claim, case, quantity, role):
    table = pd.read_csv(folder / "results/claims.csv").query("claim == @claim and case == @case")
    rows = table[table["quantity"].str.contains(quantity)]
    assert rows["role"].tolist() == [role]
    assert (rows["verdict"].item() == "supported") == (role == "test")


def test_the_papers_schedule_gets_no_verdict_on_a_limit_that_is_out_of_reach(folder):
    table = pd.read_csv(folder / "results/claims.csv")
    judged = table.query("claim == 'Theorem 2' and quantity.str.contains('paper')")
    assert judged["case"].tolist() == ["tent"]


def test_algebraic_mixing_is_an_extension(results):
    algebraic = results.sel(case=["tent"]).assign_coords(mixing=("case", ["algebraic"]))
    roles = {c.role for c in claims.claims(algebraic, Judge(Margins())) if c.claim == "Theorem 2"}
    assert roles == {"extension", "control"}


@pytest.mark.parametrize(("process", "inputs"), [("sine", 1), ("two_lags", 2), ("vector", 2)])
@pytest.mark.parametrize("size", [256, 2**14])
def test_each_network_is_given_the_bound_of_its_schedule(process, inputs, size):
    case = Case(process=process, constant=3)
    forecasters = Forecasters(case, case.make_process(), held_out=None, random_state=0)
    expected = {
        "paper": 3 * math.log(size) ** (1 / (inputs + 2)),
        "power": size ** (1 / (inputs + 2)),
        "fixed": 4.5 / 4.6 * 0.8 * math.pi / 2,
        "unbounded": math.inf,
    }
    given = {name: forecasters.make(name, size).lipschitz for name in expected}
    assert given == pytest.approx(expected)


def test_on_the_step_process_the_networks_use_their_bound_and_never_beat_the_best(results):
    step = results.sel(case="step-squared", n=[256, 512, 1024, 2048], replicate=range(4))
    paper, best = step.sel(forecaster="paper"), step.sel(forecaster="best_in_class")
    shares = paper["measured_slope"] / (2 * np.log(paper["n"]) ** (1 / 3))
    assert 0.95 < shares.min() <= shares.max() <= 1
    assert (paper["population"] > best["population"]).all()
    parts = claims.facts(results)["forecasts"][0]["parts"]
    total = sum(part["mean"] for part in parts.values())
    assert total == pytest.approx(float(paper["population"].sel(n=2048).mean()))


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


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"max_size": 3000}, "power of two"),
        ({"max_size": 2**19}, "less than or equal"),
        ({"cases": {"a": {"forecasters": ["paper", "paper"]}}}, "only once"),
        ({"cases": {"a": {"loss": "pinball", "quantile": 0.95}}}, "quantiles from"),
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
