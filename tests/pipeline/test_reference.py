"""`publish` makes the committed table, and `liplearn compare` holds a run against it."""

import numpy as np
import pandas as pd
import pytest
from tiny import CLAIMS, tiny
from workflows import run_with

from liplearn.cli import main
from liplearn.pipeline.reference import compare
from liplearn.pipeline.stages import publish

ROW = {"study": "rates", "claim": "Theorem 7", "case": "a", "quantity": "sup error"}
ROW |= {"predicted": 0.5, "measured": 0.5, "ci_low": 0.49, "ci_high": 0.51, "verdict": "supported"}
README = f"Before é\n{publish.START}\nan old table\n{publish.END}\nAfter\n"


@pytest.fixture
def published(clean_run, tmp_path):
    inputs = [clean_run / "reports/figures/overview.png", clean_run / "results/findings/rates.json"]
    outputs = [tmp_path / name for name in ["reference.csv", "docs/overview.png", "README.md"]]
    outputs[2].write_text(README)
    publish.run(inputs, outputs)
    return inputs, outputs


def exit_of(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(["compare", *map(str, arguments)])
    return stop.value.code


@pytest.mark.parametrize(
    ("changes", "outcome"),
    [
        ({}, "identical"),
        ({"measured": 0.528}, "within tolerance"),  # twice the root sum of squares of 0.01 and 0.01
        ({"measured": 0.529}, "different"),
        ({"measured": np.nan}, "different"),
        ({"measured": 0.6, "ci_high": np.inf}, "different"),
        ({"verdict": "inconclusive"}, "within tolerance"),
        ({"verdict": "contradicted"}, "opposite verdict"),
        ({"case": "b"}, "missing"),
    ],
)
def test_the_outcome_of_a_measurement(changes, outcome):
    rows = compare(pd.DataFrame([ROW | changes]), pd.DataFrame([ROW]))
    assert list(rows["outcome"]) == [outcome]


@pytest.mark.parametrize(("value", "outcome"), [(0.62, "within tolerance"), (0.63, "different")])
def test_a_value_without_an_interval_may_differ_by_a_quarter(value, outcome):
    run, reference = (
        pd.DataFrame([ROW | dict.fromkeys(["measured", "ci_low", "ci_high"], number)])
        for number in [value, 0.5]
    )
    assert list(compare(run, reference)["outcome"]) == [outcome]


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
    (overview, _), (_, figure, readme) = published
    claims = pd.read_csv(clean_run / CLAIMS).query("claim == 'Theorem 7'")
    lines = readme.read_text().splitlines()
    assert lines[:2] + lines[-2:] == ["Before é", publish.START, publish.END, "After"]
    assert lines[2] == "| Claim | Says | Study | Tests | Controls | Extensions |"
    assert lines[4].startswith("| Theorem 7 | It falls at the predicted rate | `rates` | ")
    for verdict, count in claims["verdict"].value_counts().items():
        assert f"{count} {verdict}" in lines[4]
    assert figure.read_bytes() == overview.read_bytes()


def test_a_readme_without_the_markers_is_left_alone(published):
    inputs, outputs = published
    outputs[2].write_text("No table here")
    with pytest.raises(OSError, match="verdicts: start"):
        publish.run(inputs, outputs)
    assert outputs[2].read_text() == "No table here"


def test_only_the_default_run_is_published(empty):
    done = run_with(empty, tiny(), "publish", check=False)
    assert "publish takes the default run" in done.stdout
    assert not (empty / "results").exists()
