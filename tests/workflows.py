"""Runs the workflow as a user would."""

import subprocess
import sys

import yaml


def liplearn(folder, *arguments, check=True):
    command = [sys.executable, "-c", "from liplearn.cli import main; main()", *map(str, arguments)]
    done = subprocess.run(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert not check or done.returncode == 0, done.stdout[-4000:]
    return done


def run_with(folder, config, *arguments, check=True):
    """Run with these settings over the default config."""
    (folder / "settings.yaml").write_text(yaml.safe_dump(config))
    options = ["--cores", 2, "--configfile", "settings.yaml"]
    return liplearn(folder, "run", *arguments, *options, check=check)
