"""The docs' examples run, and what they refer to exists."""

import re
import runpy
from pathlib import Path

import config_tables
import pandas as pd
import pytest
import yaml
from workflows import liplearn

from liplearn.pipeline.config import load_config

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "config/README.md", *sorted(ROOT.glob("docs/**/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def write_named_blocks(page, folder):
    """A block whose first line is a comment with a file's name is that file."""
    for block in blocks(page, "(?:python|yaml)"):
        if name := re.match(r"# (\w+\.(py|yaml))\n", block):
            (folder / name[1]).write_text(block, "utf-8")


@each_page
def test_the_examples_run_and_the_configs_are_valid(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_named_blocks(page, tmp_path)
    (tmp_path / "examples.py").write_text("\n".join(blocks(page, "python")), "utf-8")
    runpy.run_path("examples.py")
    for block in blocks(page, "yaml"):
        if "file:" not in block:  # those name the reader's own data
            load_config(yaml.safe_load(block))


@each_page
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target


def test_the_config_reference_is_current():
    assert config_tables.PAGE.read_text("utf-8") == config_tables.page(), config_tables.__doc__


def test_a_users_target_noise_and_estimator_get_verdicts_and_an_edit_reruns_them(tmp_path):
    write_named_blocks(ROOT / "docs/extending.md", tmp_path)
    command = ["run", "--cores", 2, "--configfile", "mine.yaml"]
    liplearn(tmp_path, *command)
    claims = pd.read_csv(tmp_path / "results/claims.csv").set_index("case")
    assert claims.loc["tent", "predicted"] == pytest.approx(1 / 3)
    assert claims.loc["tent", "measured"] == pytest.approx(1 / 3, abs=0.05)
    # Midranges over bins of width n^(-1/2) have an error of the order log n / √n.
    assert claims.loc["midrange", "measured"] == pytest.approx(0.47, abs=0.08)
    assert "midrange" in (tmp_path / "reports/tables/comparison_errors.csv").read_text()

    with (tmp_path / "my_estimators.py").open("a") as module:
        module.write("EDITED = True\n")
    planned = set(
        re.findall(r"Simulating \w+ (\S+)", liplearn(tmp_path, *command, "--dry-run").stdout)
    )
    assert planned == {"midrange"}
