"""Tell whether a run reproduced the published claims."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from liplearn.pipeline.locations import REFERENCE
lazy from liplearn.pipeline.reference import compare, read_table, reproduced, summary


def describe(parser: ArgumentParser) -> None:
    parser.description = (
        "Compare a run's claims with those of the default run, as they were published. The exit "
        "status is 0 if all of them agree."
    )
    parser.add_argument("claims", nargs="?", type=Path, default="results/claims.csv")
    parser.add_argument("--reference", type=Path, default=REFERENCE, help="another table")


def main(options: Namespace) -> None:
    rows = compare(read_table(options.claims), read_table(options.reference))
    print(summary(rows))
    sys.exit(0 if reproduced(rows) else 1)
