"""A bad config stops before any job, and the message names the key."""

import json
import re
import sys

import config_tables
import pytest
import yaml
from pydantic_core import PydanticUndefined
from workflows import CHECKOUT, assert_stopped, call, liplearn

from liplearn.errors import ConfigError
from liplearn.pipeline.config import load_config
from liplearn.pipeline.config_files import read_config_file
from liplearn.pipeline.plan import Plan
from liplearn.schema import Strict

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
    assert read_config_file(tmp_path / "config.json") == {"seed": 5}


def test_an_alias_repeats_a_value(tmp_path):
    (tmp_path / "mine.yaml").write_text("rates: &a {replicates: 4}\nlacki: *a")
    assert read_config_file(tmp_path / "mine.yaml")["lacki"] == {"replicates": 4}


UNREADABLE = {
    "seed: 1\n# Température\n".encode("cp1252"): "line 2: this is not UTF-8",
    "seed: 1\n".encode("utf-16"): "line 1: this is not UTF-8",
    "seed: 1\n".encode("utf-16-le"): "line 1: YAML forbids the character U\\+0000",
    b"seed: 1\nrates:\n  include: [*]\n": "line 3: not valid YAML",
    b"rates:\r\n\treplicates: 4\r\n": "line 2: not valid YAML",
    b"seed: 1\noutput: 'runs\nstudies: [rates]\n": "quoted scalar on line 2",
    b"seed: 1\noutput: 2026-02-30\n": "line 2: not valid YAML: day 30 must be in range",
    b"seed: 1\n---\nseed: 2\n": "line 2: not valid YAML",
    b"rates:\n  cases:\n    a: {d: 4}\n    a: {d: 5}\n": "line 4: rates.cases.a: is set twice",
    b"rates: &a\n  cases: *a\n": "line 2: not valid YAML: the alias .a stands inside",
    b"seed: 1\nstudies: &b [[*b]]\n": "line 2: not valid YAML: the alias .b stands inside",
    b"seed = 1\n": "line 1: a config is made of keys",
}


@pytest.mark.parametrize(("content", "message"), UNREADABLE.items(), ids=UNREADABLE.values())
def test_a_file_that_cannot_be_read_is_named_with_its_line(tmp_path, content, message):
    (tmp_path / "mine.yaml").write_bytes(content)
    with pytest.raises(ConfigError, match=f"mine.yaml.*{message}"):
        read_config_file(tmp_path / "mine.yaml")


@pytest.mark.parametrize(
    "command", ["run --configfile quick mine.yaml", "run --configfiles=mine.yaml", "cost mine.yaml"]
)
def test_each_command_names_it_without_a_traceback(tmp_path, command):
    (tmp_path / "mine.yaml").write_bytes("seed: 1\n# é\n".encode("cp1252"))
    assert_stopped(liplearn(tmp_path, *command.split(), check=False), "mine.yaml, line 2", "UTF-8")


def test_every_default_in_the_reference_can_be_pasted_into_a_config():
    rows = re.findall(r"^\| `(\w+)` \| `(.*?)` \|", config_tables.page(), re.MULTILINE)
    shown = [(key, yaml.safe_load(f"{key}: {text}")[key]) for key, text in rows]
    models = [Strict]
    for model in models:
        models += model.__subclasses__()
    fields = [item for model in models for item in model.model_fields.items()]
    assert ("include", ["*"]) in shown
    for key, value in shown:
        defaults = [field.default for name, field in fields if name == key]
        assert value in [config_tables.plain(d) for d in defaults if d is not PydanticUndefined]


def test_a_folder_named_default_is_not_taken_for_the_profile(tmp_path):
    (tmp_path / "default").mkdir()
    done = liplearn(tmp_path, "run", "--dry-run", "--configfile=quick", "lacki")
    assert str(CHECKOUT / "profiles/default") in done.stdout


def test_planning_a_run_loads_no_slow_library(tmp_path):
    """Every start of Snakemake would pay for it, and so would every job on a cluster."""
    script = "import sys; from liplearn.pipeline.plan import Plan; Plan({}); print(*sys.modules)"
    loaded = set(call(tmp_path, sys.executable, "-c", script).stdout.split())
    assert not loaded & {"jax", "matplotlib", "pandas", "scipy", "sklearn", "xarray"}


def test_the_workflow_stops_before_any_job_and_lists_every_problem(tmp_path):
    (tmp_path / "bad.yaml").write_text("sede: 1\nrates:\n  cases:\n    a: {d: 0}\n")
    options = ["--cores", 1, "--configfile", "bad.yaml", "--config", "job_seconds=0"]
    done = liplearn(tmp_path, "run", *options, check=False)
    assert_stopped(done, "sede: is not", "rates.cases.a.d: ", "job_seconds: ")
    assert {path.name for path in tmp_path.iterdir()} <= {"bad.yaml", ".snakemake"}


@pytest.mark.parametrize("name", ["config", "quick", "large"])
def test_a_packaged_config_has_at_most_1000_jobs_whose_cases_survive_json(tmp_path, name):
    values = yaml.safe_load((CHECKOUT / f"config/{name}.yaml").read_text())
    plan = Plan(values | {"output": tmp_path})
    assert sum(len(plan.batches(study)) for study in plan.studies) <= 1000
    for study in plan.studies:
        for case in plan.config.study(study).all_cases.values():
            received = case.model_validate(case.model_dump(mode="json", exclude={"replicates"}))
            assert json.dumps(received.simulated_settings()) == json.dumps(
                case.simulated_settings()
            )
