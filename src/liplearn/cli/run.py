"""Run the workflow in this folder."""

import gc
from argparse import ArgumentParser
from pathlib import Path

from liplearn.pipeline.locations import WORKFLOW, config_file
lazy from liplearn.pipeline.config_files import read_config_file

PACKAGED_PROFILES = ["slurm", "generic"]
DEFAULT_PROFILE = Path("profiles", "default")


def describe(parser: ArgumentParser) -> None:
    parser.usage = "liplearn run [SNAKEMAKE ARGUMENTS]"
    parser.description = (
        "Run the packaged workflow in this folder, as in: liplearn run --cores 2 --configfile "
        "quick. The configs quick and large, and the profiles slurm and generic, can be given by "
        "name. `python -m snakemake --help` lists the arguments."
    )
    parser.allow_abbrev = False


def main(arguments: list[str]) -> None:
    # Unless it is told, Snakemake takes anything here that is called `default` for the profile.
    profile = DEFAULT_PROFILE if any(DEFAULT_PROFILE.glob("*.yaml")) else WORKFLOW / DEFAULT_PROFILE
    command = ["--snakefile", str(WORKFLOW / "Snakefile"), "--workflow-profile", str(profile)]
    option = ""
    for word in arguments:
        if word.startswith("-"):
            option, equals, value = word.partition("=")
            command.append(option + equals + (value and _resolved(option, value)))
            option = "" if equals else option
        else:
            command.append(_resolved(option, word))
    gc.set_threshold(50_000)  # collecting after every 700 objects takes a seventh of the start
    from snakemake.cli import main as snakemake

    gc.freeze()
    snakemake(command)


def _resolved(option: str, value: str) -> str:
    if option.startswith("--configfile"):
        # Snakemake reads it before the Snakefile, and names neither a bad file nor its line.
        read_config_file(config_file(value))
        return str(config_file(value))
    if option == "--profile" and value in PACKAGED_PROFILES:
        return str(WORKFLOW / "profiles" / value)
    return value
