"""Reads what the `regress` stage wrote, and writes its claims as a table."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from liplearn.errors import FileError
from liplearn.files.atomic import replacing

NUMBERS = ["predicted", "measured", "ci_low", "ci_high"]
COLUMNS = ["study", "claim", "case", "role", "quantity", "rule", *NUMBERS, "verdict", "note"]
SCATTER = ["standard_error", "replicates"]


def read_findings(path: Path) -> dict[str, Any]:
    try:
        findings: dict[str, Any] = json.loads(path.read_bytes())
    except ValueError as error:
        raise FileError(f"{path} is damaged ({error}). Delete it and run again.") from error
    return findings


def read_claims(paths: Iterable[Path]) -> pd.DataFrame:
    rows = [row for path in paths for row in read_findings(path)["claims"]]
    types = dict.fromkeys(NUMBERS + SCATTER, float)
    return pd.DataFrame(rows, columns=COLUMNS + SCATTER).astype(types)


def write_claims(claims: pd.DataFrame, path: Path) -> None:
    with replacing(path) as partial:
        claims.to_csv(partial, index=False, float_format="%.6g")
