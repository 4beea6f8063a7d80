"""Runs the workflow as a user would."""

import re
import subprocess
import sys
from pathlib import Path

import xarray as xr
import yaml
from tiny import RESULTS

CHECKOUT = Path(__file__).parents[1]
LIPLEARN = [sys.executable, "-P", "-c", "from liplearn.cli import main; main()"]


def call(folder, *command, check=True, **options):
    """Both streams are in the result's `stdout`."""
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    done = subprocess.run(list(map(str, command)), cwd=folder, **streams, **options)
    assert not check or done.returncode == 0, done.stdout[-4000:]
    return done


def liplearn(folder, *arguments, check=True):
    return call(folder, *LIPLEARN, *arguments, check=check)


def run_with(folder, config, *arguments, check=True, cores=2):
    """Run with these settings over the default config."""
    (folder / "settings.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    options = ["--cores", cores, "--configfile", "settings.yaml"]
    return liplearn(folder, "run", *arguments, *options, check=check)


def jobs(done):
    """How many jobs of each rule Snakemake planned."""
    table = done.stdout.partition("Job stats:")[2].partition("\ntotal")[0]
    return {rule: int(count) for rule, count in re.findall(r"^(\w+) +(\d+)$", table, re.MULTILINE)}


def own_batch(folder):
    """The batch of the case `own`. Its folder is named by a fingerprint, so go by its numbers."""
    own = xr.load_dataset(folder / RESULTS)["sup_error"].sel(case="own").values
    batches = folder.glob("results/batches/rates/*/*.nc")
    (path,) = (path for path in batches if (xr.load_dataset(path)["sup_error"] == own).all())
    return path


def assert_stopped(done, *phrases):
    """With these words, and without a traceback."""
    assert done.returncode != 0, done.stdout[-4000:]
    for phrase in phrases:
        assert phrase in done.stdout, done.stdout[-4000:]
    assert "Traceback" not in done.stdout, done.stdout[-4000:]
