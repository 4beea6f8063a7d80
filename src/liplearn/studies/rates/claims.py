from collections.abc import Iterator

import numpy as np
import xarray as xr

from liplearn.analysis.regression import recorded, slope
from liplearn.analysis.verdicts import Claim, Judge
from liplearn.studies.datasets import each_case, has, label
from liplearn.studies.grouping import alike

# Cases that agree on all but these, and on L*, learn functions of one class from the same data.
WITHIN_A_CLASS = {"target", "max_n", "replicates", "bounds", "tail_sampling"}


def claims(results: xr.Dataset, judge: Judge) -> Iterator[Claim]:
    for name, case in each_case(results):
        role, exponent = label(case, "role"), label(case, "exponent")
        yield Claim("Theorem 7", name, role, "sup error", judge.rate(case["sup_error"], exponent))
        for side in ["upper", "lower"] if has(case, "crossing") else []:
            finding = judge.rate(case[f"{side}_error"], exponent)
            if case["crossing"].max() > judge.margins.rounding:
                finding = finding.contradicted("the bounds cross")
            yield Claim("Corollary 8", name, role, f"{side} bound", finding)

    for name, cases in _classes(results):
        first = cases.isel(case=0)
        finding = judge.rate(_worst(cases), label(first, "exponent"))
        yield Claim("Theorem 7", name, label(first, "role"), "worst target", finding)


def facts(results: xr.Dataset) -> dict[str, object]:
    tests = [case for _, case in each_case(results) if label(case, "role") == "test"]
    largest = results.isel(case=int(np.argmax(results["max_n"].values)))
    return {
        "plain_cases": [name for name, case in each_case(results) if not case["tail_sampling"]],
        "largest": {
            "case": label(largest, "case"),
            "n": label(largest, "max_n"),
            "drawn": float(recorded(largest["drawn"])[:, -1].mean()),
        },
        "offsets_without_logarithm": [
            slope(case["sup_error"], with_logarithm=False).value - label(case, "exponent")
            for case in tests
        ],
        "classes": [
            {
                "case": name,
                "targets": cases["target"].values.tolist(),
                "worst": str(_worst(cases)["target"].values[-1]),
            }
            for name, cases in _classes(results)
        ],
    }


def _classes(results: xr.Dataset) -> Iterator[tuple[str, xr.Dataset]]:
    """Each group of cases that tries several targets from one class."""
    for cases in alike(results, WITHIN_A_CLASS):
        for _, group in (
            cases["case"].to_dataframe(name="name").groupby("best_lipschitz", sort=False)
        ):
            if group["target"].nunique() > 1:
                yield f"class-of-{group.index[0]}", results.sel(case=list(group.index))


def _worst(cases: xr.Dataset) -> xr.DataArray:
    """At each n that all reach, the errors on the target with the largest mean error."""
    errors = cases["sup_error"]
    errors = errors.sel(n=errors.notnull().any("replicate").all("case")).dropna("replicate")
    return errors.isel(errors.mean("replicate").argmax(["case"]))
