"""Results copied from elsewhere, or kept from an earlier release, can be drawn and are safe."""

import os
import shutil
from pathlib import Path

import pandas as pd
import pytest
import xarray as xr
from tiny import CLAIMS, RESULTS, tiny
from workflows import assert_stopped, jobs, liplearn, run_with

from liplearn.errors import ConfigError
from liplearn.files.results import read_results
from liplearn.pipeline.plan import Plan
from liplearn.studies import STUDIES

# Never write it anew: later releases must open the files that earlier ones wrote.
FORMAT_1 = Path(__file__).with_name("rates-format-1.nc")
CASES = {"d1-alpha1-eta1", "d1-half-L"}


@pytest.fixture
def copied(empty):
    (empty / "results").mkdir()
    shutil.copy(FORMAT_1, empty / RESULTS)
    return empty


def redraw(folder, *arguments):
    return liplearn(folder, "run", *arguments, "--cores", 2, "--config", "redraw=true")


def test_a_lone_file_gives_its_figures_and_report_and_even_force_simulates_nothing(copied):
    done = redraw(copied, "--forceall")
    assert set(jobs(done)) == {"regress", "collect", "plot", "plot_overview", "report", "all"}
    assert set(pd.read_csv(copied / CLAIMS)["case"]) == CASES
    assert set(pd.read_csv(copied / "reports/tables/rates_curves.csv")["case"]) == CASES
    assert (copied / "reports/report.pdf").is_file()
    assert (copied / RESULTS).read_bytes() == FORMAT_1.read_bytes()
    absent = ", ".join(study for study in STUDIES if study != "rates")
    assert done.stdout.count(f"Skipped, since results has no file for them: {absent}.") == 1


def test_a_study_that_was_not_asked_for_is_not_called_skipped(copied, capsys):
    assert Plan({"redraw": True, "output": copied, "studies": "rates"}).studies == ["rates"]
    assert not capsys.readouterr().err


def test_several_files_can_be_asked_for_by_their_paths(copied):
    paths = [f"reports/figures/rates_{name}.png" for name in ("curves", "scaled", "exponents")]
    assert jobs(redraw(copied, "--dry-run", *paths))["plot"] == 3


def test_a_new_copy_with_an_old_time_stamp_is_drawn(copied, clean_run, is_clean):
    redraw(copied, CLAIMS)
    shutil.copy(clean_run / RESULTS, copied / RESULTS)
    os.utime(copied / RESULTS, (1e9, 1e9))
    redraw(copied, CLAIMS)
    assert is_clean(copied, CLAIMS)


def test_a_run_with_other_settings_refuses_to_replace_a_copy(copied):
    assert_stopped(run_with(copied, tiny(), check=False), RESULTS, "redraw=true")
    assert (copied / RESULTS).read_bytes() == FORMAT_1.read_bytes()


def test_a_run_with_the_same_settings_needs_no_batches(finished):
    shutil.rmtree(finished / "results/batches")
    assert "Nothing to be done" in run_with(finished, tiny()).stdout


def test_a_folder_without_results_has_nothing_to_redraw(tmp_path):
    with pytest.raises(ConfigError, match="nothing to redraw"):
        Plan({"redraw": True, "output": tmp_path})


def test_format_version_1_opens_with_its_values():
    errors = read_results(FORMAT_1)["sup_error"]
    assert errors.dims == ("case", "replicate", "n")
    assert errors.sel(case="d1-alpha1-eta1", replicate=0, n=1000) == pytest.approx(0.067123192)


def test_a_later_format_is_refused(tmp_path):
    xr.Dataset(attrs={"format_version": 2}).to_netcdf(tmp_path / "rates.nc")
    with pytest.raises(OSError, match=r"format version 2.*Upgrade"):
        read_results(tmp_path / "rates.nc")
