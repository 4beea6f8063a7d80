"""The `liplearn` command. A subcommand imports what is slow only when it runs."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence

from liplearn.cli import compare, cost, fit, run
from liplearn.errors import exit_on_user_error

COMMANDS = {"run": run, "fit": fit, "compare": compare, "cost": cost}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = ArgumentParser(prog="liplearn", description="Lipschitz interpolation.")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, command in COMMANDS.items():
        command.describe(commands.add_parser(name, help=command.__doc__))
    options, rest = parser.parse_known_args(arguments)
    name = options.command
    try:
        with exit_on_user_error(f"liplearn {name}: "):
            # Every argument of `run` is Snakemake's.
            COMMANDS[name].main(rest if name == "run" else parser.parse_args(arguments))
    except KeyboardInterrupt:
        sys.exit(130)
