"""The committed table of the default run's claims, and how another run is compared with it.

On one CPU type a run repeats exactly. On another, a last-bit difference can send a sampler or a
closed loop down another path, and at worst the run is then an independent repetition. So two
measurements may differ by twice the 95% margin of such a difference, about four standard errors:
were the errors normal, 1 in 10,000 would lie further apart by chance.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from liplearn.analysis.margins import Margins
from liplearn.pipeline.findings import NUMBERS

KEY = ["study", "claim", "case", "quantity"]
COLUMNS = [*KEY, *NUMBERS, "verdict"]
MARGINS = 2
ROUNDING = {"rtol": 2e-5, "atol": 1e-10}  # the tables hold six digits
OPPOSITE = {"supported": "contradicted", "contradicted": "supported", "inconclusive": "none"}
AGREEING = ["identical", "within tolerance"]


def read_table(path: Path) -> pd.DataFrame:
    types = dict.fromkeys(COLUMNS, str) | dict.fromkeys(NUMBERS, float)
    blanks = dict.fromkeys(NUMBERS, "")  # and only those, since a case may be called NA
    try:
        table = pd.read_csv(
            path, usecols=COLUMNS, dtype=types, keep_default_na=False, na_values=blanks
        )
    except ValueError as error:
        raise ValueError(f"{path} is not a table of claims: {error}") from error
    if table.empty or not table["verdict"].isin(list(OPPOSITE)).all():
        raise ValueError(f"{path} is incomplete. Delete it and run again.")
    return table


def compare(run: pd.DataFrame, reference: pd.DataFrame) -> pd.DataFrame:
    """The reference's rows, each with the run's values, the `tolerance` and an `outcome`."""
    rows = reference.merge(run, "left", KEY, suffixes=("", "_run"))
    rows["tolerance"] = _tolerance(rows)
    same = np.isclose(rows["measured_run"], rows["measured"], equal_nan=True, **ROUNDING)
    near = (rows["measured_run"] - rows["measured"]).abs() <= rows["tolerance"]
    outcomes = {
        "missing": rows["verdict_run"].isna(),
        "opposite verdict": rows["verdict_run"] == rows["verdict"].map(OPPOSITE),
        "identical": same & (rows["verdict_run"] == rows["verdict"]),
        "within tolerance": same | near,
    }
    return rows.assign(outcome=np.select(list(outcomes.values()), list(outcomes), "different"))


def _tolerance(rows: pd.DataFrame) -> pd.Series:
    widths = [(rows[f"ci_high{run}"] - rows[f"ci_low{run}"]).fillna(0) for run in ["", "_run"]]
    statistical = MARGINS * np.hypot(*widths) / 2
    # A maximum over all runs, for one, has no interval. It gets the margin of the rule `equals`.
    tolerance = statistical.where(statistical > 0, Margins().equality * rows["measured"].abs())
    return tolerance.where(np.isfinite(tolerance), 0)


def reproduced(rows: pd.DataFrame) -> bool:
    return bool(rows["outcome"].isin(AGREEING).all())


def describe(rows: pd.DataFrame) -> str:
    parts = [pd.crosstab(rows["study"], rows["outcome"], colnames=[""]).to_string()]
    changed = rows[(rows["outcome"] != "missing") & (rows["verdict_run"] != rows["verdict"])]
    shown = pd.concat([rows[rows["outcome"] == "different"], changed]).drop_duplicates(KEY)
    if len(shown):
        values = ["measured", "measured_run", "tolerance", "verdict", "verdict_run", "outcome"]
        parts.append(shown[[*KEY, *values]].to_string(index=False, float_format="{:.4g}".format))
    agreeing = rows["outcome"].isin(AGREEING).sum()
    conclusion = "Reproduced" if reproduced(rows) else "Not reproduced"
    parts.append(f"{conclusion}: {agreeing} of the reference's {len(rows)} measurements agree.")
    return "\n\n".join(parts)
