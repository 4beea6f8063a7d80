from collections.abc import Iterator

import numpy as np
import xarray as xr

from liplearn.analysis.regression import recorded, slope, upper_half
from liplearn.analysis.verdicts import Claim, Judge
from liplearn.studies.convergence import floor_claims, unless_it_stops
from liplearn.studies.datasets import each_case, has, label
from liplearn.studies.grouping import alike
from liplearn.studies.rates.laws import (
    POINT_GAP,
    cases_with_a_law,
    comparisons,
    distance_from_uniform,
    point_ranks,
    sup_ranks,
)

ERRORS = {
    "sup_error": ("Theorem 7", "sup error"),
    "upper_error": ("Corollary 8", "upper bound"),
    "lower_error": ("Corollary 8", "lower bound"),
}
# Their tails are c·t^η, as the limit laws assume. Another law's may be so only beyond any run's n.
EXACT_TAILS = {"power", "asymmetric", "two_point"}
# Cases that agree on all but these, and on L*, learn functions of one class from the same data.
WITHIN_A_CLASS = {"target", "max_n", "replicates", "bounds", "tail_sampling"}


def claims(results: xr.Dataset, judge: Judge) -> Iterator[Claim]:
    for name, case in each_case(results):
        for error in judged_errors(case):
            claim, quantity = ERRORS[error]
            finding = judge.rate(case[error], label(case, "exponent"))
            finding = unless_it_stops(finding, case, error, judge)
            yield Claim(claim, name, label(case, "role"), quantity, finding)

    for name, cases in _classes(results):
        first = cases.isel(case=0)
        finding = judge.rate(_worst(cases), label(first, "exponent"))
        for _, case in each_case(cases):
            finding = unless_it_stops(finding, case, "sup_error", judge)
        yield Claim("Theorem 7", name, label(first, "role"), "worst target", finding)

    for name, case in cases_with_a_law(results):
        is_exact, margins = label(case, "noise") in EXACT_TAILS, judge.margins
        role = label(case, "role") if is_exact else "extension"
        for quantity, comparison in comparisons(case).items():
            share = margins.pointwise_law if quantity == POINT_GAP else margins.law
            yield Claim("Limit law", name, role, quantity, judge.follows(comparison.ratios, share))
        finding = judge.at_most(distance_from_uniform(point_ranks(case)), margins.law)
        yield Claim("Limit law", name, role, "distance between the distributions", finding)

    for _, case in each_case(results):
        error = judged_errors(case)[0]
        yield from floor_claims(case, judge, error, ERRORS[error][1])


def judged_errors(case: xr.Dataset) -> list[str]:
    """A wrong noise bound leaves the prediction as it was, so that would tell nothing."""
    if has(case, "slack") and label(case, "slack"):
        return ["upper_error", "lower_error"]
    return list(ERRORS) if label(case, "bounds") else ["sup_error"]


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
        "laws": _law_facts(results),
        "classes": [
            {
                "case": name,
                "targets": cases["target"].values.tolist(),
                "worst": str(_worst(cases)["target"].values[-1]),
            }
            for name, cases in _classes(results)
        ],
    }


def _law_facts(results: xr.Dataset) -> dict[str, object] | None:
    """The worst miss of each law at a single size, and how often its 95% quantile holds."""
    cases = [case for _, case in cases_with_a_law(results)]
    misses: dict[str, float] = {}
    for case in cases:
        for quantity, comparison in comparisons(case).items():
            miss = float(abs(upper_half(comparison.ratios).mean("replicate") - 1).max())
            misses[quantity] = max(miss, misses.get(quantity, 0))
    ranks = [each.ravel() for each in map(sup_ranks, cases) if each is not None]
    within = float(np.mean(np.concatenate(ranks) <= 0.95)) if ranks else None
    return {"worst_misses": misses, "within_95": within} if cases else None


def _classes(results: xr.Dataset) -> Iterator[tuple[str, xr.Dataset]]:
    """Each group of cases that tries several targets from one class."""
    for cases in alike(results, WITHIN_A_CLASS):
        for _, group in (
            cases["case"].to_dataframe(name="name").groupby("best_lipschitz", sort=False)
        ):
            if group["target"].nunique() > 1 and "sup_error" in judged_errors(cases.isel(case=0)):
                yield f"class-of-{group.index[0]}", results.sel(case=list(group.index))


def _worst(cases: xr.Dataset) -> xr.DataArray:
    """At each n that all reach, the errors on the target with the largest mean error."""
    errors = cases["sup_error"]
    errors = errors.sel(n=errors.notnull().any("replicate").all("case")).dropna("replicate")
    return errors.isel(errors.mean("replicate").argmax(["case"]))
