"""The committed table of the default run's claims, and how another run is compared with it.

On one CPU type a run repeats exactly. On another, a last-bit difference can send a sampler or a
closed loop down another path, and at worst the run is then an independent repetition. So each row
gets Student's two-sample test, and the rows share the chance of a false alarm (Bonferroni).
"""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import fdtri, stdtrit

from liplearn.errors import FileError
from liplearn.pipeline.findings import NUMBERS, SCATTER

KEY = ["study", "claim", "case", "quantity"]
MEASURES = NUMBERS + SCATTER
COLUMNS = [*KEY, *NUMBERS, "verdict", *SCATTER]
FALSE_ALARM = 0.01  # for a whole honest run
ROUNDING: dict[str, Any] = {"rtol": 2e-5, "atol": 1e-10}  # the tables hold six digits
OPPOSITE = {"supported": "contradicted", "contradicted": "supported", "inconclusive": "none"}
AGREEING = ["identical", "within tolerance"]


def read_table(path: Path) -> pd.DataFrame:
    types = dict.fromkeys(COLUMNS, str) | dict.fromkeys(MEASURES, float)
    blanks = dict.fromkeys(MEASURES, "")  # and only those, since a case may be called NA
    try:
        table = pd.read_csv(path, dtype=types, keep_default_na=False, na_values=blanks)
        verdicts = table[[*KEY, "predicted", "measured", "verdict"]]["verdict"]
    except OSError as error:
        raise FileError(f"{path}: {error.strerror}.") from error
    except (KeyError, ValueError) as error:
        raise FileError(f"{path} is not a table of claims: {error}") from error
    if table.empty or not verdicts.isin(list(OPPOSITE)).all():
        raise FileError(f"{path} is incomplete. Delete it and run again.")
    if (is_repeat := table.duplicated(KEY)).any():
        repeat = ", ".join(table[is_repeat].iloc[0][KEY])
        raise FileError(f"{path} has this measurement twice: {repeat}. Delete it and run again.")
    table = table.reindex(columns=COLUMNS)
    width = table["ci_high"] - table["ci_low"]
    return table.fillna({"standard_error": width[width > 0] / (2 * 1.96)})  # as in 0.1.0's tables


def compare(run: pd.DataFrame, reference: pd.DataFrame) -> pd.DataFrame:
    """The reference's rows, each with the run's values, the `tolerance` and an `outcome`."""
    rows = reference.merge(run, "left", KEY, suffixes=("", "_run"))
    rows["tolerance"] = _tolerance(rows)
    same = np.isclose(rows["measured_run"], rows["measured"], equal_nan=True, **ROUNDING)
    near = (rows["measured_run"] - rows["measured"]).abs() <= rows["tolerance"]
    outcomes = {
        "missing": rows["verdict_run"].isna(),
        "other prediction": ~np.isclose(rows["predicted_run"], rows["predicted"], **ROUNDING),
        "opposite verdict": rows["verdict_run"] == rows["verdict"].map(OPPOSITE),
        "identical": same & (rows["verdict_run"] == rows["verdict"]),
        "within tolerance": same | near,
    }
    return rows.assign(outcome=np.select(list(outcomes.values()), list(outcomes), "different"))


def _tolerance(rows: pd.DataFrame) -> pd.Series:
    """Both runs estimate the same scatter. If only one has an estimate, it stands for both."""
    errors = rows[["standard_error", "standard_error_run"]].abs().replace(np.inf, np.nan)
    freedom = rows["replicates"].fillna(rows["replicates_run"]) - 1
    level = 1 - FALSE_ALARM / len(rows) / 2
    limit = _largest_error(rows, freedom, level)
    errors["standard_error_run"] = errors["standard_error_run"].clip(upper=limit)
    quantile = stdtrit(errors.count(axis=1) * freedom, level)
    return (quantile * np.sqrt(2 * (errors**2).mean(axis=1))).fillna(0)


def _largest_error(rows: pd.DataFrame, freedom: pd.Series, level: float) -> pd.Series:
    """That an honest run would have, so that no run can widen its own tolerance.

    Two variances have Fisher's ratio. A maximum has no interval, and its error is about one
    exponential spacing, with two degrees of freedom. A larger error is capped and not failed, since
    Fisher's test raises false alarms under heavy tails.
    """
    is_maximum = rows["ci_low"] == rows["ci_high"]
    ratio = np.where(is_maximum, fdtri(2, freedom, level), fdtri(freedom, freedom, level) ** 0.5)
    # An event that the reference never met can raise a maximum by any amount. Its bound limits it.
    may_be_rare = is_maximum & rows["measured_run"].between(rows["measured"], rows["predicted"])
    return (ratio * rows["standard_error"]).mask(may_be_rare, np.inf)


def reproduced(rows: pd.DataFrame) -> bool:
    return bool(rows["outcome"].isin(AGREEING).all())


def summary(rows: pd.DataFrame) -> str:
    parts = [pd.crosstab(rows["study"], rows["outcome"], colnames=[""]).to_string()]
    changed = rows[(rows["outcome"] != "missing") & (rows["verdict_run"] != rows["verdict"])]
    differing = rows[rows["outcome"].isin(["different", "other prediction"])]
    shown = pd.concat([differing, changed]).drop_duplicates(KEY)
    if len(shown):
        values = ["measured", "measured_run", "tolerance", "verdict", "verdict_run", "outcome"]
        parts.append(shown[[*KEY, *values]].to_string(index=False, float_format="{:.4g}".format))
    agreeing = rows["outcome"].isin(AGREEING).sum()
    conclusion = "Reproduced" if reproduced(rows) else "Not reproduced"
    parts.append(f"{conclusion}: {agreeing} of the reference's {len(rows)} measurements agree.")
    return "\n\n".join(parts)
