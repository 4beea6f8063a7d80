"""Fit a table or a time series."""

from argparse import ArgumentParser, Namespace
from typing import Any

from liplearn.errors import UserError
from liplearn.fitting.arguments import add_fit_arguments
lazy from liplearn.fitting.command import fit
lazy from liplearn.plotting.own_data import draw_fit


def describe(parser: ArgumentParser) -> None:
    parser.description = (
        "Fit a file, and print held-out errors beside those of a linear model and of nearest "
        "neighbours."
    )
    add_fit_arguments(parser)


def main(options: Namespace) -> None:
    try:
        fit(options, _draw)
    except ValueError as error:  # how the library refuses its input
        raise UserError(error) from error


def _draw(*arguments: Any) -> None:
    """So that Matplotlib is loaded only for a plot."""
    draw_fit(*arguments)
