"""Runs one suite of timings."""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import pandas as pd

from liplearn.benchmarks import Benchmarks
from liplearn.files.atomic import replacing


def run(inputs: list[Path], outputs: list[Path], suite: str, settings: dict[str, Any]) -> None:
    rows = []
    for row in import_module(f"liplearn.benchmarks.{suite}").measure(Benchmarks(**settings)):
        print(row, file=sys.stderr)
        rows.append(row)
    with replacing(outputs[0]) as partial:
        pd.DataFrame(rows).to_csv(partial, index=False, float_format="%.4g")
