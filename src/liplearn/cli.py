"""The `liplearn` command. Each subcommand imports what it needs only when it runs."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from liplearn.fitting.arguments import add_fit_arguments
from liplearn.pipeline.locations import DEFAULT_CONFIG, REFERENCE, WORKFLOW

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
    compare = commands.add_parser(
        "compare",
        help="tell whether a run reproduced the published claims",
        description="Compare a run's claims with those of the default run, as they were published. "
        "The exit status is 0 if all of them agree.",
    )
    compare.add_argument("claims", nargs="?", type=Path, default="results/claims.csv")
    compare.add_argument("--reference", type=Path, default=REFERENCE, help="another table")
    cost = commands.add_parser(
        "cost",
        help="estimate the jobs and core-hours of a config",
        description="Estimate what a config costs, and correct the estimates by the measured jobs "
        "of a run that has finished in this folder.",
    )
    cost.add_argument("config", nargs="?", default=DEFAULT_CONFIG, help="a file, quick or large")
    cost.add_argument("--measured", default=DEFAULT_CONFIG, help="the finished run's config")

    options, rest = parser.parse_known_args(arguments)
    if options.command == "run":
        _run_workflow(rest)
    command = {"fit": _fit, "compare": _compare, "cost": _cost}[options.command]
    try:
        command(parser.parse_args(arguments))
    except (ValueError, OSError) as error:
        sys.exit(f"liplearn {options.command}: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _fit(options: argparse.Namespace) -> None:
    from liplearn.fitting.command import fit

    fit(options)


def _compare(options: argparse.Namespace) -> None:
    from liplearn.pipeline.reference import compare, describe, read_table, reproduced

    rows = compare(read_table(options.claims), read_table(options.reference))
    print(describe(rows))
    sys.exit(0 if reproduced(rows) else 1)


def _cost(options: argparse.Namespace) -> None:
    from liplearn.pipeline.costs import cost_table

    files = [Path(_packaged("--configfile", name)) for name in [options.config, options.measured]]
    print(cost_table(*files).to_string(index=False, na_rep="-", float_format="{:.3g}".format))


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
