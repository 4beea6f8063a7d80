"""`publish` makes the committed table, and `liplearn compare` holds a run against it."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from tiny import CLAIMS, tiny
from workflows import run_with

from liplearn.analysis.regression import maximum, mean
from liplearn.cli import main
from liplearn.pipeline.reference import compare, reproduced
from liplearn.pipeline.stages import publish

ROW = {"study": "rates", "claim": "Theorem 7", "case": "a", "quantity": "sup error"}
ROW |= {"predicted": 0.5, "measured": 0.5, "ci_low": 0.49, "ci_high": 0.51, "verdict": "supported"}
ROW |= {"standard_error": 0.005, "replicates": 6}
README = f"Before é\n{publish.START}\nan old table\n{publish.END}\nAfter\n"


@pytest.fixture
def published(clean_run, tmp_path):
    inputs = [
        [clean_run / "results/findings/rates.json"],
        clean_run / "reports/figures/overview.png",
    ]
    outputs = [tmp_path / name for name in ["reference.csv", "docs/overview.png", "README.md"]]
    outputs[2].write_text(README)
    publish.run(*inputs, *outputs)
    return inputs, outputs


def exit_of(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(["compare", *map(str, arguments)])
    return stop.value.code


@pytest.mark.parametrize(
    ("changes", "outcome"),
    [
        ({}, "identical"),
        ({"measured": 0.522}, "within tolerance"),  # √2 × 0.005 × 3.169, which is t(10) at 1%
        ({"measured": 0.523}, "different"),
        ({"measured": np.nan}, "different"),
        ({"measured": 0.6, "standard_error": np.inf}, "different"),
        ({"measured": 0.54, "standard_error": 0.02}, "within tolerance"),
        ({"measured": 0.57, "standard_error": 3}, "different"),  # it counts as 0.005 √F, or 0.019
        ({"measured": 0.57, "standard_error": -3}, "different"),
        ({"measured": 0.53, "replicates": 2}, "different"),
        ({"predicted": 0.4}, "other prediction"),
        ({"verdict": "inconclusive"}, "within tolerance"),
        ({"verdict": "contradicted"}, "opposite verdict"),
        ({"case": "b"}, "missing"),
    ],
)
def test_the_outcome_of_a_measurement(changes, outcome):
    rows = compare(pd.DataFrame([ROW | changes]), pd.DataFrame([ROW]))
    assert list(rows["outcome"]) == [outcome]


def test_an_exact_value_may_differ_by_rounding_alone():
    exact = ROW | {"standard_error": 0}
    runs = (pd.DataFrame([exact | {"measured": value}]) for value in [0.500001, 0.501])
    outcomes = [compare(run, pd.DataFrame([exact]))["outcome"].item() for run in runs]
    assert outcomes == ["identical", "different"]


@pytest.mark.parametrize(("measured", "agrees"), [(0.1, False), (0.9, True), (5, False)])
def test_a_maximum_with_a_wide_error_may_only_rise_up_to_its_bound(measured, agrees):
    peak = ROW | {"predicted": 1, "ci_low": 0.5, "ci_high": 0.5, "replicates": 30}
    run = peak | {"measured": measured, "standard_error": 3}
    assert reproduced(compare(pd.DataFrame([run]), pd.DataFrame([peak]))) == agrees


def test_a_repeated_row_is_named(tmp_path):
    pd.DataFrame([ROW, ROW]).to_csv(tmp_path / "claims.csv")
    assert "twice: rates, Theorem 7, a, sup error" in exit_of(tmp_path / "claims.csv")


LAWS = {
    "normal": (mean, lambda rng: rng.normal(size=(50, 6))),
    "gumbel": (maximum, lambda rng: rng.gumbel(size=(50, 30))),
    "heavy": (maximum, lambda rng: rng.lognormal(size=(50, 6))),
    "seldom above a constant": (maximum, lambda rng: rng.normal(size=(50, 30)).clip(min=2)),
}


@pytest.mark.parametrize(("statistic", "draw"), LAWS.values(), ids=LAWS)
def test_honest_reruns_pass_and_shifted_ones_fail(statistic, draw):
    rng = np.random.default_rng(0)

    def run(shift=0):
        samples = draw(rng) + shift
        estimates = [statistic(xr.DataArray(row, dims="replicate")) for row in samples]
        names = {"value": "measured", "low": "ci_low", "high": "ci_high"}
        table = pd.DataFrame(estimates).rename(columns=names)
        return pd.DataFrame([ROW] * 50).assign(**table, case=table.index, predicted=1000)

    assert sum(reproduced(compare(run(), run())) for _ in range(10)) >= 9
    assert np.mean(compare(run(shift=100), run())["outcome"] == "different") > 0.7


def test_a_run_reproduces_its_own_table(clean_run, published, capsys):
    _, (reference, *_) = published
    assert exit_of(clean_run / CLAIMS, "--reference", reference) == 0
    assert "Reproduced: 4 of the reference's 4" in capsys.readouterr().out


def test_a_shifted_or_missing_measurement_fails(clean_run, published, tmp_path, capsys):
    _, (reference, *_) = published
    claims = pd.read_csv(clean_run / CLAIMS)
    claims.loc[0, "measured"] += 10
    claims[:-1].to_csv(tmp_path / "claims.csv")
    assert exit_of(tmp_path / "claims.csv", "--reference", reference) == 1
    output = capsys.readouterr().out
    assert "Not reproduced: 2 of" in output
    assert claims.loc[0, "case"] in output


@pytest.mark.parametrize("length", [0, 40, 150])
def test_a_truncated_table_is_named(clean_run, tmp_path, length):
    (tmp_path / "cut.csv").write_bytes((clean_run / CLAIMS).read_bytes()[:length])
    assert "cut.csv is" in exit_of(tmp_path / "cut.csv", "--reference", clean_run / CLAIMS)


def test_publishing_replaces_only_the_readmes_table(clean_run, published):
    (_, overview), (_, figure, readme) = published
    claims = pd.read_csv(clean_run / CLAIMS).query("claim == 'Theorem 7'")
    lines = readme.read_text().splitlines()
    assert lines[:2] + lines[-2:] == ["Before é", publish.START, publish.END, "After"]
    assert lines[2] == "| Claim | Says | Study | Tests | Controls | Others |"
    assert lines[4].startswith("| Theorem 7 | It falls at the predicted rate | `rates` | ")
    for verdict, count in claims["verdict"].value_counts().items():
        assert f"{count} {verdict}" in lines[4]
    assert figure.read_bytes() == overview.read_bytes()


def test_a_readme_without_the_markers_is_left_alone(published):
    inputs, outputs = published
    outputs[2].write_text("No table here")
    with pytest.raises(OSError, match="verdicts: start"):
        publish.run(*inputs, *outputs)
    assert outputs[2].read_text() == "No table here"


def test_only_the_default_run_is_published(empty):
    done = run_with(empty, tiny(), "publish", check=False)
    assert "publish takes the default run" in done.stdout
    assert not (empty / "results").exists()
