"""The `liplearn` command. Each subcommand imports what it needs only when it runs."""

import argparse
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from liplearn.data.fitting.arguments import add_fit_arguments
from liplearn.pipeline.locations import WORKFLOW

PACKAGED_CONFIGS = ["quick", "large"]
PACKAGED_PROFILES = ["slurm", "generic"]


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="liplearn", description="Lipschitz interpolation.")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser(
        "run",
        help="run the workflow in this folder",
        usage="liplearn run [SNAKEMAKE ARGUMENTS]",
        description="Run the packaged workflow in this folder, as in: liplearn run --cores 2 "
        "--configfile quick. The configs quick and large, and the profiles slurm and generic, "
        "can be given by name.",
        allow_abbrev=False,
    )
    fit = commands.add_parser(
        "fit",
        help="fit a table or a time series",
        description="Fit a file, and print held-out errors beside those of a linear model and of "
        "nearest neighbours.",
    )
    add_fit_arguments(fit)
    options, rest = parser.parse_known_args(arguments)
    if options.command == "run":
        _run_workflow(rest)
    _fit(parser.parse_args(arguments))


def _fit(options: argparse.Namespace) -> None:
    try:
        from liplearn.data.fitting.command import fit

        fit(options)
    except (ValueError, OSError) as error:
        sys.exit(f"liplearn fit: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _run_workflow(arguments: list[str]) -> NoReturn:
    command = [sys.executable, "-P", "-m", "snakemake", "--snakefile", str(WORKFLOW / "Snakefile")]
    option = ""
    for word in arguments:
        if word.startswith("-"):
            option, equals, value = word.partition("=")
            command.append(option + equals + _packaged(option, value))
        else:
            command.append(_packaged(option, word))
    os.execv(sys.executable, command)


def _packaged(option: str, value: str) -> str:
    if option.startswith("--configfile") and value in PACKAGED_CONFIGS:
        return str(WORKFLOW / "config" / f"{value}.yaml")
    if option == "--profile" and value in PACKAGED_PROFILES:
        return str(WORKFLOW / "profiles" / value)
    return value
