"""An edit reruns what uses it, and nothing else. Each test edits a copy of the checkout."""

import json
import runpy
import shutil
import sys

import pytest
from loops import SEEDS
from tiny import OWN_CASE, RESULTS, tiny
from workflows import CHECKOUT, assert_stopped, call, jobs, liplearn, run_with

from liplearn.pipeline.config import load_config
from liplearn.pipeline.config_files import read_config_file
from liplearn.pipeline.plan import Plan
from liplearn.pipeline.sources import Name, reached
from liplearn.studies import STUDIES, part

DRAWING = {"plot": 6, "report": 1, "all": 1}
ANALYSIS = DRAWING | {"aggregate": 1, "regress": 1, "collect": 1, "plot_overview": 1}
FINGERPRINTS = """
import json
from liplearn.pipeline.plan import Plan
plan = Plan({"studies": ["rates", "lacki", "online"]})
print(json.dumps({study: plan.fingerprints(study) for study in plan.studies}))
"""


@pytest.fixture
def package(tmp_path, monkeypatch):
    copy = tmp_path / "checkout"
    for folder in ["src/liplearn", "workflow", "config", "profiles", "reports/source"]:
        shutil.copytree(CHECKOUT / folder, copy / folder)
    shutil.copy(CHECKOUT / "Snakefile", copy)
    monkeypatch.setenv("PYTHONPATH", str(copy / "src"))
    return copy / "src/liplearn"


def edit(path, old="", new="\nassert True\n"):
    """By default, add a statement that runs when the module is imported."""
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1) if old else text + new)


def rebuild(kernels):
    """In place of a slow build, which test_installation.py does for real."""
    next(kernels.glob("build.*.so")).unlink()
    source_hash = runpy.run_path(kernels / "sources.py")["source_hash"]()
    (kernels / "build.py").write_text(f"COMPILED_HASH = {source_hash!r}")


def planned(folder, config=None):
    return jobs(run_with(folder, config or tiny(), "--dry-run"))


def stale_cases(package):
    """The cases of three studies whose batches this checkout would not have made."""
    edited = json.loads(call(package.parent, sys.executable, "-c", FINGERPRINTS).stdout)
    plan = Plan({})
    return {
        (study, name)
        for study, cases in edited.items()
        for name, fingerprint in cases.items()
        if fingerprint != plan.fingerprints(study).get(name)
    }


def test_prose_a_new_study_figure_or_case_and_the_analysis_simulate_only_the_new_case(package):
    edit(package / "schema.py", "class Strict", "# A comment\nclass Strict")
    edit(package / "arrays.py", new="type Unused = int\n")
    edit(package / "schema.py", '"""Unknown keys', '"""Any unknown keys')
    edit(package / "studies/rates/settings.py", '"""Also measure', '"""Measure')
    edit(package / "kernels/envelopes.pyx", new="# A comment\n")
    edit(package / "kernels/tree.pyx", '"""', '"""More prose. ')
    rebuild(package / "kernels")
    shutil.copytree(package / "studies/lacki", package / "studies/twin")
    edit(package / "studies/__init__.py", '"rates",', '"rates", "twin",')
    edit(package / "studies/rates/__init__.py", "FIGURES = [", 'FIGURES = ["rates_new", ')
    grid = package / "studies/rates/settings.py"
    edit(grid, '"d1-exact-L":', '"new": {"p": cmath.e}, "d1-exact-L":')
    edit(grid, "from typing", "import cmath\nfrom typing")
    for name in ["studies/rates/claims.py", "studies/rates/figures.py", "analysis/verdicts.py"]:
        edit(package / name)
    assert stale_cases(package) == {("rates", "new")}


@pytest.mark.parametrize(
    ("file", "change", "studies"),
    [
        ("studies/online/simulation.py", ("MOMENTS = [", "MOMENTS = [3, "), {"online"}),
        (
            "studies/regression_cases.py",
            ("DENSE_UP_TO = 100", "DENSE_UP_TO = 99"),
            {"rates", "lacki"},
        ),
        ("simulation/seeds.py", ("[replicate]", "[replicate + 1]"), {"rates", "lacki", "online"}),
        ("problems/__init__.py", (), {"rates", "lacki", "online"}),
    ],
)
def test_an_edit_to_code_that_runs_reruns_every_case_that_runs_it(package, file, change, studies):
    edit(package / file, *change)
    plan = Plan({})
    assert stale_cases(package) == {(s, name) for s in studies for name in plan.cases(s)}


@pytest.mark.parametrize("study", STUDIES)
def test_every_function_that_a_simulation_calls_is_in_its_fingerprint(study):
    """The code is found by reading it. Here it is found by running it."""
    config = load_config(read_config_file(CHECKOUT / "tests/pipeline/release-0.1.0/small.yaml"))
    case = next(iter(config.study(study).all_cases.values()))
    simulate, called = part(study, "simulation").simulate, set()

    def note(frame, event, _):
        module = frame.f_globals.get("__name__", "")
        if event == "call" and module.startswith("liplearn"):
            called.add((module, frame.f_code.co_qualname.partition(".")[0]))

    sys.setprofile(note)
    try:
        simulate(case, SEEDS[:1])
    finally:
        sys.setprofile(None)
    found = reached(Name(f"liplearn.studies.{study}.simulation", "simulate"))
    named = {(module, name) for module, name in called if not name.startswith(("<", "__"))}
    assert len(named) > 5
    assert not {name for name in named if name not in found and Name(name[0]) not in found}


def test_an_edit_to_a_figure_only_redraws_it(finished, package):
    edit(package / "studies/rates/figures.py", "def rates_scaled(", "def rates_scaled(new, ")
    assert planned(finished) == DRAWING | {"plot": 1}


def test_an_edit_to_a_users_module_reruns_only_its_case(finished):
    edit(finished / "tiny.py")
    assert planned(finished) == ANALYSIS | {"simulate": 1}


def test_an_edit_to_a_kernel_stops_the_run_until_it_is_rebuilt_and_then_reruns(finished, package):
    edit(package / "kernels/envelopes.pyx")
    assert_stopped(run_with(finished, tiny(), check=False), "kernels were edited", "./run")
    rebuild(package / "kernels")
    assert planned(finished) == ANALYSIS | {"simulate": 2}


def test_a_new_name_or_role_simulates_nothing_and_a_new_setting_does(finished):
    def config(**changes):
        return tiny({"cases": {"renamed": OWN_CASE["own"] | changes}})

    assert planned(finished, config(lipschitz_factor=4)) == ANALYSIS | {"simulate": 1}
    assert jobs(run_with(finished, config(role="extension"), RESULTS)) == {"aggregate": 1}


def test_cases_that_differ_only_in_what_is_judged_share_their_batches(tmp_path):
    cases = {"a": {"replicates": 4}, "b": {"replicates": 6, "control_limit": 5}}
    common = {"lipschitz": 11, "steps": 1000}
    section = {"include": [], "cases": {name: case | common for name, case in cases.items()}}
    plan = Plan({"output": tmp_path, "control": section})
    assert [path.name for path in plan.batches("control")] == ["0-6.nc"]


def test_snakemakes_linter_asks_only_for_environments(tmp_path):
    """Those would be false: every job runs in the environment that runs Snakemake."""
    output = liplearn(tmp_path, "run", "--lint", check=False).stdout
    lints = {line.strip() for line in output.splitlines() if line.lstrip().startswith("* ")}
    assert lints == {"* Specify a conda environment or container for each rule.:"}
