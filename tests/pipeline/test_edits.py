"""An edit to the code reruns what uses it. Each test edits a copy of the checkout."""

import runpy
import shutil

import pytest
from tiny import tiny
from workflows import CHECKOUT, assert_stopped, jobs, run_with

DRAWING = {"plot": 4, "report": 1, "all": 1}
ANALYSIS = DRAWING | {"aggregate": 1, "regress": 1, "collect": 1, "plot_overview": 1}


@pytest.fixture
def package(tmp_path, monkeypatch):
    copy = tmp_path / "checkout"
    for folder in ["src/liplearn", "workflow", "config", "profiles", "reports/source"]:
        shutil.copytree(CHECKOUT / folder, copy / folder)
    shutil.copy(CHECKOUT / "Snakefile", copy)
    monkeypatch.setenv("PYTHONPATH", str(copy / "src"))
    return copy / "src/liplearn"


def edit(path):
    path.write_text(path.read_text() + "\nEDITED = True\n")


def planned(folder):
    return jobs(run_with(folder, tiny(), "--dry-run"))


def test_an_edit_to_a_figure_only_redraws(finished, package):
    edit(package / "studies/rates/figures.py")
    assert planned(finished) == DRAWING


def test_an_edit_to_a_users_module_reruns_only_its_case(finished):
    edit(finished / "tiny.py")
    assert planned(finished) == ANALYSIS | {"simulate": 1}


def test_an_edit_to_a_kernel_stops_the_run_until_it_is_rebuilt_and_then_reruns(finished, package):
    kernels = package / "kernels"
    edit(kernels / "envelopes.pyx")
    assert_stopped(run_with(finished, tiny(), check=False), "kernels were edited", "./run")

    # In place of a slow build, which test_installation.py does for real.
    next(kernels.glob("build.*.so")).unlink()
    source_hash = runpy.run_path(kernels / "sources.py")["source_hash"]()
    (kernels / "build.py").write_text(f"COMPILED_HASH = {source_hash!r}")
    assert planned(finished) == ANALYSIS | {"simulate": 2}
