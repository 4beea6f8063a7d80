import json
import re

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from workflows import run_with

from liplearn.analysis.margins import Margins
from liplearn.analysis.verdicts import Judge
from liplearn.files.results import read_results
from liplearn.pipeline.config import ConfigError, load_config
from liplearn.studies.measurements.claims import claims
from liplearn.studies.measurements.figures import measurements_errors, measurements_predictions
from liplearn.studies.measurements.settings import Case, Settings
from liplearn.studies.measurements.simulation import simulate

FILE = "my 'odd' $(touch ran) {x}.csv"
TARGET = r"$\bad{ #panic() $"


def write_table(folder, rows=600):
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, rows)
    table = pd.DataFrame({"=1+1": x, TARGET: abs(x) + rng.uniform(-0.1, 0.1, rows)})
    table.to_csv(folder / FILE, index=False)


def config(**cases):
    cases = {name: {"file": FILE, "target": TARGET} | case for name, case in cases.items()}
    return {"studies": ["measurements"], "measurements": {"cases": cases}}


TRUE = {"lipschitz": 1, "noise_bound": 0.1, "credit": "*Ada* #panic()"}
CONFIG = config(true=TRUE, false=TRUE | {"lipschitz": 0.5, "coverage": 0.5})


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("measurements")
    write_table(folder)
    run_with(folder, CONFIG)
    return folder


def test_the_verdicts_tell_true_constants_from_false_ones(run):
    rows = pd.read_csv(run / "results/claims.csv", dtype={"case": str}).set_index(["claim", "case"])
    assert rows["verdict"]["Given constants"].to_dict() == {
        "true": "supported",
        "false": "contradicted",
    }
    assert rows["verdict"]["Accuracy", "true"] == "supported"
    # The noise's deviation over that of the noise and the kink together.
    assert rows["measured"]["Accuracy", "true"] == pytest.approx(0.2 / 1.04**0.5, rel=0.15)
    assert rows["measured"]["Calibration"].to_dict() == pytest.approx(
        {"true": 0.1, "false": 0.5}, abs=0.05
    )


def test_users_text_stays_text(run):
    report = " ".join(page.extract_text() for page in PdfReader(run / "reports/report.pdf").pages)
    report = "".join(report.split())
    for text in (FILE, TARGET, "*Ada* #panic()", "=1+1", "National Geophysical Data Center"):
        assert text.replace(" ", "") in report
    figure = PdfReader(run / "reports/figures/measurements_errors.pdf").pages[0].extract_text()
    assert TARGET in figure
    assert not (run / "ran").exists()
    for table in (run / "reports/tables").glob("measurements_*.csv"):
        assert "=1+1" not in table.read_text()


def test_the_sunspots_linear_model_is_the_textbook_autoregression(run):
    results = read_results(run / "results/measurements.nc")
    assert "liplearn:sunspots.csv" in results.attrs["settings"]
    linear = json.loads(results["summary"].sel(case="sunspots").item())["models"]["linear"]
    y = pd.read_csv(Settings().all_cases["sunspots"].path)["sunspots"].to_numpy()
    windows = np.lib.stride_tricks.sliding_window_view(y, linear["lags"] + 1)
    past, now = np.column_stack([windows[:, :-1], np.ones(len(windows))]), windows[:, -1]
    fitted = round(0.8 * len(y)) - linear["lags"]
    errors = past @ np.linalg.lstsq(past[:fitted], now[:fitted])[0] - now
    assert linear["one_step_rmse"] == pytest.approx(np.sqrt(np.mean(errors[-53:] ** 2)))


def test_an_edit_to_a_file_reruns_its_cases_and_no_other(run):
    write_table(run, rows=601)
    jobs = run_with(run, CONFIG, "--dry-run").stdout
    assert set(re.findall(r"Simulating measurements (\w+)", jobs)) == {
        "true",
        "false",
    }


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        ({}, "measurements.cases.mine.file: there is no file"),
        ({"lags": 2, "replicates": 5}, "only one split"),
        ({"lipschitz": 1}, "both a Lipschitz constant and a noise bound"),
        ({"role": "test"}, "measurements.cases.mine.role"),
    ],
)
def test_a_bad_case_stops_the_run_before_any_job(case, cause):
    with pytest.raises(ConfigError, match=cause):
        load_config(config(mine=case))


def test_a_faulty_cell_fails_its_job_with_a_plain_message(tmp_path):
    (tmp_path / "rig.csv").write_text("x,y\n1,2\n3,oops\n")
    with pytest.raises(OSError, match=r"rig\.csv: row 3, column 'y'"):
        simulate(Case(file=tmp_path / "rig.csv", target="y"), [np.random.SeedSequence(0)])


def test_a_model_that_diverges_is_contradicted_and_still_drawn(tmp_path):
    # The gain that fits the early rows blows up over the long, quiet end.
    pd.DataFrame({"y": np.r_[3.0 ** np.arange(100), np.ones(900)]}).to_csv(
        tmp_path / "y.csv", index=False
    )
    case = Case(file=tmp_path / "y.csv", target="y", lags=1, test_fraction=0.9)
    results = simulate(case, [np.random.SeedSequence(0)]).expand_dims(case=["burst"])
    results = results.assign_coords(role=("case", ["extension"]))
    assert np.isinf(results["rmse"].sel(model=["linear", "linear + interpolation"])).all()
    (claim,) = claims(results, Judge(Margins()))
    assert claim.finding.verdict == "contradicted"
    (axes,) = measurements_errors(results, None).figure.axes
    assert " diverged" in [text.get_text() for text in axes.texts]
    assert measurements_predictions(results, None).table["linear"].isna().any()
