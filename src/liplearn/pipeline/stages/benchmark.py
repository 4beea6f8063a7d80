"""Runs one suite of timings."""

import sys
from importlib import import_module
from pathlib import Path

import pandas as pd

from liplearn.benchmarks import Benchmarks
from liplearn.files.atomic import replacing


def run(suite: str, settings: Benchmarks, table: Path) -> None:
    rows = []
    for row in import_module(f"liplearn.benchmarks.{suite}").measure(settings):
        print(row, file=sys.stderr)
        rows.append(row)
    with replacing(table) as partial:
        pd.DataFrame(rows).to_csv(partial, index=False, float_format="%.4g")
