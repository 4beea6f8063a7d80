"""The quick config, from an empty folder to the report."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from pypdf import PdfReader
from workflows import liplearn

from liplearn.studies import STUDIES, figure_names

COMMAND = ["run", "--cores", 2, "--configfile", "quick"]


def test_the_quick_config_runs_every_study_and_its_numbers_are_right(tmp_path):
    """One test, so that parallel workers do not each run the workflow."""
    liplearn(tmp_path, *COMMAND)
    output = tmp_path / "runs/quick"
    claims = pd.read_csv(output / "results/claims.csv")
    check_verdicts(claims)
    check_rates(claims, xr.load_dataset(output / "results/rates.nc"))
    check_pendulum(xr.load_dataset(output / "results/control.nc"))
    check_safety(claims, xr.load_dataset(output / "results/safety.nc"))
    check_report(claims, output / "reports")
    assert "Nothing to be done" in liplearn(tmp_path, *COMMAND).stdout


def check_verdicts(claims):
    assert set(claims["study"]) == set(STUDIES)
    tests, controls = (claims[claims["role"] == role] for role in ["test", "control"])
    assert "contradicted" not in set(tests["verdict"])
    assert np.mean(tests["verdict"] == "supported") > 0.7
    assert "supported" not in set(controls["verdict"])
    assert set(controls["study"]) == set(tests["study"])


def check_rates(claims, results):
    errors = results["sup_error"]
    assert errors.dims == ("case", "replicate", "n")
    rows = claims.query("claim == 'Theorem 7' and quantity == 'sup error'").set_index("case")
    for name in errors["case"].values:
        case = errors.sel(case=name).sel(n=slice(10**4, None)).dropna("n")
        n, exponent = case["n"], case["alpha"] / (case["d"] + case["eta"] * case["alpha"])
        slope = np.polyfit(np.log(np.log(n) / n), np.log(case.mean("replicate")), 1)[0]
        assert rows.loc[name, "predicted"] == pytest.approx(float(exponent), rel=1e-5)
        assert rows.loc[name, "measured"] == pytest.approx(slope, rel=1e-5)
        assert slope == pytest.approx(float(exponent) if case["role"] == "test" else 0, abs=0.06)
    # Half the constant cannot climb the cone's longer side, of height 0.6, by 0.3.
    stalled = errors.sel(case="d1-half-L", n=10**6)
    assert stalled.values == pytest.approx(0.15, abs=0.005)


def check_pendulum(results):
    assert 0.01 < results["trial_error"].sel(case="pendulum", step=1000).mean() < 0.05


def check_safety(claims, results):
    angles = results["largest_angle"].sel(case="pendulum").max("replicate")
    assert 0.39 < angles.sel(controller="bounds") <= 0.4 < angles.sel(controller="prediction")
    floor = claims.query("study == 'safety' and case == 'floor'")["measured"].item()
    assert floor == pytest.approx(2 * 0.05 / 2, rel=0.1)


def check_report(claims, reports):
    for name in (name for study in STUDIES for name in figure_names(study)):
        assert (reports / f"figures/{name}.png").stat().st_size > 2000
        assert len(pd.read_csv(reports / f"tables/{name}.csv")) > 0
    pages = [page.extract_text() for page in PdfReader(reports / "report.pdf").pages]
    assert "smoke test" in pages[0]
    assert all(claim in pages[0] for claim in claims["claim"])
    slope = claims.query("study == 'rates' and quantity == 'worst target'")["measured"].item()
    assert f"{slope:.3g}" in "".join(pages)
