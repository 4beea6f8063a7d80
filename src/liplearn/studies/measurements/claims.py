"""Intervals resample tenths of the held-out rows, since splits of one file share their rows."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import xarray as xr

from liplearn.analysis.regression import Estimate, resampled_means
from liplearn.analysis.verdicts import Claim, Finding, Judge
from liplearn.arrays import Floats
from liplearn.fitting.assessment import INTERPOLATION, LINEAR, ON_RESIDUALS
from liplearn.studies.datasets import each_case, has, label


def claims(results: xr.Dataset, judge: Judge) -> Iterator[Claim]:
    for name, case in each_case(results):
        role, summary = label(case, "role"), json.loads(label(case, "summary"))
        yield Claim(
            "Accuracy", name, role, "RMSE over the linear model's", _accuracy(case, summary, judge)
        )
        if has(case, "interval_misses"):
            misses = Estimate.from_resamples(
                _ratio(case, case["interval_misses"], case["block_rows"])
            )
            finding = judge.equals(misses, 1 - label(case, "coverage"))
            yield Claim("Calibration", name, role, "share outside the interval", finding)
        if has(case, "lipschitz"):
            violations, splits = float(case["violations"].mean()), int(case["violations"].count())
            error = float(case["violations"].std()) / max(splits - 1, 1) ** 0.5
            finding = judge.at_most(Estimate(violations, violations, violations, error, splits), 0)
            if summary["refutation"]:
                finding = finding.contradicted("the data refute the constants")
            yield Claim("Given constants", name, role, "held-out violations", finding)


def facts(results: xr.Dataset) -> dict[str, object]:
    """For each case, the summary of its first split, with the means over all of them."""
    return {name: _summary(case) for name, case in each_case(results)}


def _summary(case: xr.Dataset) -> dict[str, Any]:
    summary: dict[str, Any] = json.loads(label(case, "summary"))
    for model, score in summary["models"].items():
        score["rmse"] = float(case["rmse"].sel(model=model).mean())
    if has(case, "interval_misses"):
        summary["interval"]["width"] = float(case["interval_width"].mean())
        summary["interval"]["coverage"] = 1 - float(
            case["interval_misses"].sum() / case["block_rows"].sum()
        )
    summary["bounds"] = None
    if has(case, "violations"):
        summary["bounds"] = {
            "width": float(case["bound_width"].mean()),
            "violations": int(case["violations"].sum()),
            "splits": int(case["violations"].count()),
        }
    return summary


def best_interpolation(summary: dict[str, Any]) -> str:
    """The interpolating model that did best in validation, even where the linear one won."""
    validation = {name: score["validation_rmse"] for name, score in summary["models"].items()}
    validated = [name for name in (ON_RESIDUALS, INTERPOLATION) if validation.get(name) is not None]
    return min(validated, key=validation.__getitem__, default=INTERPOLATION)


def _accuracy(case: xr.Dataset, summary: dict[str, Any], judge: Judge) -> Finding:
    model, squares = best_interpolation(summary), case["squared_error"]
    ratios = np.sqrt(_ratio(case, squares.sel(model=model), squares.sel(model=LINEAR)))
    estimate = Estimate.from_resamples(ratios)
    finding = replace(judge.at_most(estimate, 1), note=model)
    return (
        finding.contradicted(f"{model} diverged")
        if np.isinf(squares.sel(model=model)).any()
        else finding
    )


def _ratio(case: xr.Dataset, numerator: xr.DataArray, denominator: xr.DataArray) -> Floats:
    """With its resamples. Fewer than ten rows leave blocks empty, and give no interval."""
    sums = [values.sum("replicate").values for values in (numerator, denominator)]
    with np.errstate(invalid="ignore", divide="ignore"):  # a diverged run is infinite
        ratios: Floats = resampled_means(sums[0]) / resampled_means(sums[1])
    if not case["block_rows"].sum("replicate").all():
        ratios[1:] = np.nan
    return ratios
