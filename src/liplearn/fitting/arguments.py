"""The options of `liplearn fit`. This imports nothing heavy, so that help is quick."""

from argparse import SUPPRESS, Action, ArgumentError, ArgumentParser, Namespace
from pathlib import Path


class Once(Action):
    """By itself, argparse keeps the last of two values without a word."""

    def __call__(
        self, parser: ArgumentParser, namespace: Namespace, value: object, option: object = None
    ) -> None:
        given = vars(namespace).setdefault("given", {})
        if given.setdefault(self.dest, value) != value:
            raise ArgumentError(self, "is given twice, and takes one value. Run one fit for each")
        setattr(namespace, self.dest, value)


def add_fit_arguments(parser: ArgumentParser) -> None:
    """An option that is not given is absent, and takes its default from `FitTask`."""
    parser.register("action", None, Once)
    parser.add_argument("file", type=Path, metavar="FILE", help="a text, xlsx or NetCDF file")

    add = parser.add_argument_group("model", argument_default=SUPPRESS).add_argument
    add("--target", required=True, metavar="COLUMN", help="by name, or by number from 1")
    add(
        "--inputs",
        nargs="*",
        action="extend",
        metavar="COLUMN",
        help="default: every other column of numbers",
    )
    add(
        "--lags",
        nargs="+",
        action="extend",
        metavar="N",
        help="a dynamic model, with the best of these lags",
    )
    add("--experiment", metavar="COLUMN", help="tells apart experiments, which lags never cross")
    add("--time-series", action="store_true", help="without a clock: the rows are in time order")
    add("--shuffle", action="store_true", help="with a clock: split at random all the same")
    add("--test-fraction", metavar="SHARE", help="the share held out (default: 0.2)")
    add("--coverage", metavar="SHARE", help="of the calibrated interval (default: 0.9)")
    add("--lipschitz", metavar="L", help="a known constant, for Euclidean distance")
    add("--noise-bound", metavar="E", help="with --lipschitz, gives worst-case bounds")
    add(
        "--input-noise-bound",
        nargs="+",
        action="extend",
        metavar="E",
        help="the most that the inputs are off: one number, or one for each",
    )
    add("--outliers", metavar="K", help="the bounds hold even if this many rows are wrong")
    add("--seed", type=int, default=0, help="for the random split (default: 0)")

    add = parser.add_argument_group("reading", argument_default=SUPPRESS).add_argument
    add(
        "--missing",
        action="append",
        metavar="MARKER",
        help="leave out rows with this in a needed cell",
    )
    add("--real", action="append", metavar="VALUE", help="a far-off value that is a measurement")
    add("--header", metavar="ROW", help="the row of the column names, or 0 for none")
    add("--decimal", metavar="MARK", help="'.' or ','")
    add("--encoding", help="of a text file (default: UTF-8)")
    add("--sheet", help="of a workbook (default: the first that names a column asked for)")

    add = parser.add_argument_group("results").add_argument
    add("--json", action="store_true", help="print JSON instead of text")
    add("--predict", type=Path, metavar="FILE", help="predict for the rows of a second file")
    add("--output", type=Path, metavar="CSV", help="for those (default: predictions.csv)")
    add("--save", type=Path, metavar="FILE", help="save the model: NetCDF if *.nc, else a pickle")
    add("--plot", type=Path, metavar="FILE", help="draw the held-out rows and the least constants")
    add("--force", action="store_true", help="replace those files if they exist")
