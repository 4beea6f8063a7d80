"""A bad config stops before any job, and the message names the key."""

import json
import sys

import pytest
import yaml
from workflows import CHECKOUT, assert_stopped, call, liplearn

from liplearn.pipeline.config import ConfigError, load_config
from liplearn.pipeline.plan import Plan

BAD = {
    "sede: 1": "sede: is not a known key. Did you mean seed?",
    "rates: {replicate: 9}": "rates.replicate: is not a known key. Did you mean replicates?",
    "rates: {cases: {a: {dim: 2}}}": "rates.cases.a.dim: is not a known key",
    "seed: -1": "seed: ",
    "seed: 1.5": "seed: ",
    "seed: yes": "seed: should be a number",
    "studies: []": "studies: ",
    "studies: [rate]": "studies: 'rate' is not one of",
    "studies: [rates, rates]": "studies: 'rates' is listed twice",
    "output: a-file/run": "output: a-file is a file",
    "output: 'runs/{seed}'": "output: Snakemake reads braces",
    "job_seconds: 0": "job_seconds: ",
    "verdicts: {rate: -0.1}": "verdicts.rate: ",
    "figures: {palette: rainbow}": "figures.palette: should be one of colorblind",
    "figures: {formats: [doc]}": "figures.formats.0: ",
    "figures: {style: absent.mplstyle}": "figures.style: ",
    "figures: {style: a-file}": "figures.style: .*lines.linewidth",
    "rates: {include: [d9*]}": r"rates: include: 'd9\*' matches none",
    "rates: {include: []}": "rates: include and cases leave no case",
    "rates: {cases: {a: {alpha: 2}}}": "rates.cases.a.alpha: ",
    "rates: {cases: {a: {p: .nan}}}": "rates.cases.a.p: ",
    "rates: {cases: {../a: {d: 4}}}": r"rates.cases.\.\./a",
    "rates: {cases: {a: {target: absent:Bump}}}": "rates.cases.a.target: .* cannot be loaded",
    "rates: {cases: {a: {d: 4}, b: {d: 4}}}": "cases.b: it duplicates the case a",
    "rates: {cases: {d1-rough: {d: 4}}}": "cases.d1-rough: a built-in case has this name",
    "rates: {replicates: 3}": "rates.replicates: .* 4, but is 3",
    "rates: {max_n: 200}": "rates.max_n: .* 1000, but is 200",
    "rates: {max_n: 1e16}": "rates.max_n: ",
    "rates: {replicates: 1e5}": "rates.replicates: .* 10000",
    "rates: {cases: {a: {d: 6, max_n: 1e15}}}": "rates.cases.a: max_n: .* the limit is",
}


@pytest.mark.parametrize(("text", "message"), BAD.items(), ids=BAD)
def test_the_message_names_the_key(tmp_path, monkeypatch, text, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a-file").write_text("lines.linewidth: thick")
    with pytest.raises(ConfigError, match=message):
        load_config(yaml.safe_load(text))


def test_numbers_may_arrive_as_text():
    config = load_config({"seed": "5", "rates": {"max_n": "1e6"}})
    assert (config.seed, config.rates.max_n) == (5, 10**6)


def test_json_indented_with_tabs_is_read(tmp_path):
    (tmp_path / "config.json").write_text('{\n\t"seed": 5\n}')
    assert load_config({"seed": 5}, [tmp_path / "config.json"]).seed == 5


def test_planning_a_run_loads_no_slow_library(tmp_path):
    """Every start of Snakemake would pay for it, and so would every job on a cluster."""
    script = "import sys; from liplearn.pipeline.plan import Plan; Plan({}); print(*sys.modules)"
    loaded = set(call(tmp_path, sys.executable, "-c", script).stdout.split())
    assert not loaded & {"jax", "matplotlib", "pandas", "scipy", "sklearn", "xarray"}


def test_the_workflow_stops_before_any_job_and_lists_every_problem(tmp_path):
    (tmp_path / "bad.yaml").write_text("sede: 1\nrates:\n  cases:\n    a: {d: 4}\n    a: {d: 5}\n")
    options = ["--cores", 1, "--configfile", "bad.yaml", "--config", "job_seconds=0"]
    done = liplearn(tmp_path, "run", *options, check=False)
    assert_stopped(done, "sede: is not", "rates.cases.a: is set twice", "job_seconds: ")
    assert {path.name for path in tmp_path.iterdir()} <= {"bad.yaml", ".snakemake"}


@pytest.mark.parametrize("name", ["config", "quick", "large"])
def test_a_packaged_config_has_at_most_1000_jobs_whose_cases_survive_json(tmp_path, name):
    values = yaml.safe_load((CHECKOUT / f"config/{name}.yaml").read_text())
    plan = Plan(values | {"output": tmp_path})
    assert sum(len(plan.batch_files(study)) for study in plan.studies) <= 1000
    for study in plan.studies:
        for case in plan.config.study(study).all_cases.values():
            received = case.model_validate(case.model_dump(mode="json", exclude={"replicates"}))
            assert json.dumps(received.simulated_settings()) == json.dumps(
                case.simulated_settings()
            )
