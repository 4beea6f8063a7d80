"""The configs and results of release 0.1.0 keep working, and are never lost."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
import xarray as xr
from loops import claims_of, results_of
from workflows import assert_stopped, liplearn

from liplearn.files.results import read_results
from liplearn.pipeline.config import load_config
from liplearn.pipeline.config_files import read_config_file
from liplearn.studies import STUDIES, figure_names, part

RELEASE = Path(__file__).with_name("release-0.1.0")
COMMAND = ["run", "results/lacki.nc", "--cores", 1, "--configfile", RELEASE / "small.yaml"]
ONLY_LACKI = ["--config", "studies=lacki"]
STORED = sorted(path.stem for path in RELEASE.glob("*.nc"))
NO_LONGER_JUDGED = ["Loop assumptions", "Lemma 2"]


@pytest.fixture
def folder(tmp_path):
    """As that release left it, with batches that only it can use."""
    batch = tmp_path / "results/batches/lacki/sine/0123456789ab/0-4.nc"
    batch.parent.mkdir(parents=True)
    batch.touch()
    shutil.copy(RELEASE / "lacki.nc", tmp_path / "results")
    return tmp_path


@pytest.mark.parametrize("name", ["quick", "large", "small"])
def test_its_configs_load(name):
    assert load_config(read_config_file(RELEASE / f"{name}.yaml")).studies == STUDIES


def test_a_named_case_outranks_a_later_built_in_case_with_its_name_or_settings():
    near_miss = load_config({}).rates.all_cases["d1-0.9L"].model_dump(mode="json")
    named = {"d2-simplex": {"d": 4}, "mine": near_miss}
    cases = load_config({"rates": {"cases": named}}).rates.all_cases
    assert cases["d2-simplex"].d == 4
    assert "mine" in cases
    assert "d1-0.9L" not in cases


@pytest.mark.parametrize("study", STORED)
def test_its_results_give_its_measurements_and_every_figure(study):
    results = read_results(RELEASE / f"{study}.nc")
    claims, then = claims_of(results), pd.read_csv(RELEASE / "claims.csv")
    then = then[(then["study"] == study) & ~then["claim"].isin(NO_LONGER_JUDGED)]
    then = then[then["quantity"] != "error beyond the width"]
    now = then[["claim", "case", "quantity"]].merge(claims, "left")
    assert now["verdict"].notna().all()
    assert list(now["measured"]) == pytest.approx(list(then["measured"]), rel=1e-5, nan_ok=True)
    assert part(study, "claims").facts(results)
    for name in figure_names(study):
        assert len(getattr(part(study, "figures"), name)(results, claims).table)


def test_a_replicate_has_the_seed_that_it_had(tmp_path):
    section = read_config_file(RELEASE / "small.yaml")["comparison"]
    now, then = results_of("comparison", section, tmp_path), read_results(RELEASE / "comparison.nc")
    xr.testing.assert_allclose(now["l2_error"].variable, then["l2_error"].variable)


def test_other_settings_do_not_replace_its_results(folder):
    assert_stopped(liplearn(folder, *COMMAND, *ONLY_LACKI, "seed=1", check=False), "redraw=true")
    assert (folder / "results/lacki.nc").read_bytes() == (RELEASE / "lacki.nc").read_bytes()


def test_the_same_settings_simulate_anew_and_keep_a_copy(folder):
    done = liplearn(folder, *COMMAND, *ONLY_LACKI)
    (kept,) = folder.glob("results/earlier/*")
    assert kept.name in done.stdout
    assert kept.read_bytes() == (RELEASE / "lacki.nc").read_bytes()
    assert (folder / "results/batches/lacki/sine/0123456789ab/0-4.nc").exists()
    liplearn(folder, *COMMAND, *ONLY_LACKI, "seed=1", "--dry-run")  # now its batches can restore it
