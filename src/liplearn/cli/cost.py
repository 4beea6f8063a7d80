"""Estimate the jobs and core-hours of a config."""

from argparse import ArgumentParser, Namespace

from liplearn.pipeline.locations import DEFAULT_CONFIG, config_file
lazy from liplearn.pipeline.costs import cost_table


def describe(parser: ArgumentParser) -> None:
    parser.description = (
        "Estimate what a config costs, and correct the estimates by the measured jobs of a run "
        "that has finished in this folder."
    )
    parser.add_argument("config", nargs="?", default=DEFAULT_CONFIG, help="a file, quick or large")
    parser.add_argument("--measured", default=DEFAULT_CONFIG, help="the finished run's config")


def main(options: Namespace) -> None:
    table = cost_table(config_file(options.config), config_file(options.measured))
    print(table.to_string(index=False, na_rep="-", float_format="{:.3g}".format))
