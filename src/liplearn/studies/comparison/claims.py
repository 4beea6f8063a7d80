from collections.abc import Iterator

import numpy as np
import xarray as xr

from liplearn.analysis.regression import Estimate, recorded, resampled_slopes, slope
from liplearn.analysis.verdicts import Claim, Judge
from liplearn.studies.datasets import each_case, label
from liplearn.studies.grouping import alike, distinctions, settings_of

CROSSOVER = 2
NORMS = ["sup", "l2"]
METHOD = {"estimator", "lipschitz_factor"}
# The cases of one problem agree on every setting but these.
WITHIN_A_PROBLEM = METHOD | {"noise.eta", "role", "replicates", "max_n"}


def claims(results: xr.Dataset, judge: Judge) -> Iterator[Claim]:
    for name, case in each_case(results):
        role = label(case, "role")
        finding = judge.rate(at_best_bandwidth(case["sup_error"]), label(case, "exponent"))
        claim = "Own estimator" if _is_own(case) and role == "extension" else "Table 1"
        yield Claim(claim, name, role, "sup error", finding)
    found = list(crossovers(results))
    for rival in dict.fromkeys(rival for rival, _, _ in found):
        estimates, settings = zip(*(row[1:] for row in found if row[0] == rival), strict=True)
        for estimate, where in zip(estimates, distinctions(settings), strict=True):
            name = f"{rival} ({where})" if where else rival
            finding = judge.equals(estimate, CROSSOVER)
            yield Claim("Condition on η", name, "test", "crossover in η", finding)


def facts(results: xr.Dataset) -> dict[str, object]:
    last = {}
    for name, case in each_case(results):
        sup, l2 = (at_best_bandwidth(case[f"{norm}_error"]) for norm in NORMS)
        last[name] = {
            "sup": float(sup[:, -1].mean()),
            "l2": float(l2[:, -1].mean()),
            "l2_slope": slope(l2, with_logarithm=False).value,
        }
    described = [
        {"name": name, "cases": problem["case"].values.tolist(), "contests": _contests(problem)}
        for name, problem in problems(results).items()
    ]
    return {"last": last, "methods": methods(results), "problems": described}


def at_best_bandwidth(errors: xr.DataArray) -> xr.DataArray:
    """At each n, the bandwidth with the least mean error: an oracle's, which no user can beat."""
    errors = recorded(errors)
    return errors.isel(errors.mean("replicate").argmin(["bandwidth"]))


def problems(results: xr.Dataset) -> dict[str, xr.Dataset]:
    """The cases whose errors can be compared, by what sets them apart from the others."""
    groups = alike(results, WITHIN_A_PROBLEM)
    settings = (next(iter(settings_of(group, WITHIN_A_PROBLEM).values())) for group in groups)
    return dict(zip(distinctions(settings), groups, strict=True))


def methods(results: xr.Dataset) -> dict[str, str]:
    """Each case's estimator, with its options where they vary. A control goes by its own name."""
    names = {name: f"{name} (control)" for name in map(str, results["case"].values)}
    settings = settings_of(results.sel(case=results["role"] != "control"))
    for estimator in {row["estimator"] for row in settings.values()}:
        variants = {
            name: {
                key.removeprefix("estimator."): value
                for key, value in row.items()
                if key.partition(".")[0] in METHOD
            }
            for name, row in settings.items()
            if row["estimator"] == estimator
        }
        for name, options in zip(variants, distinctions(variants.values()), strict=True):
            names[name] = f"{estimator} ({options})" if options else estimator
    return names


def in_the_running(results: xr.Dataset) -> list[str]:
    """The tests, and the user's own estimators."""
    return [
        name
        for name, case in each_case(results)
        if label(case, "role") == "test" or (_is_own(case) and label(case, "role") != "control")
    ]


def _is_own(case: xr.Dataset) -> bool:
    return ":" in label(case, "estimator")


def _contests(problem: xr.Dataset) -> list[dict[str, object]]:
    """The rivals that reach the same size under the same noise."""
    labels = problem["case"].to_dataframe(name="name").loc[in_the_running(problem)]
    return [
        {"eta": float(eta), "n": int(size), "rivals": list(rivals["name"])}
        for (eta, size), rivals in labels.groupby(["eta", "max_n"])
        if len(rivals) > 1
    ]


def crossovers(results: xr.Dataset) -> Iterator[tuple[str, Estimate, dict[str, str]]]:
    """For each rival, the η at which its slope overtakes interpolation's, and their settings."""
    named = methods(results)
    tests = results.sel(case=results["role"] == "test")
    for problem in alike(tests, WITHIN_A_PROBLEM):
        labels = problem["case"].to_dataframe(name="name")
        labels["method"] = labels["name"].map(named)
        is_ours = labels["estimator"] == "interpolation"
        pairs = labels[~is_ours].merge(
            labels[is_ours], on=["eta", "max_n", "replicates"], suffixes=("", "_ours")
        )
        for (rival, against), rows in pairs.groupby(["method", "method_ours"], sort=False):
            rows = rows.sort_values(["eta", "max_n"]).drop_duplicates("eta", keep="last")
            if not rows["eta"].min() <= CROSSOVER / 2 < 2 * CROSSOVER <= rows["eta"].max():
                continue  # a crossover off the grid is put at its end, which must be far from 2
            theirs, ours = [
                [
                    resampled_slopes(at_best_bandwidth(results["sup_error"].sel(case=name)), True)
                    for name in rows[column]
                ]
                for column in ["name", "name_ours"]
            ]
            lead = np.maximum.accumulate(np.subtract(theirs, ours), axis=0)
            crossings = [np.interp(0, resample, np.log(rows["eta"])) for resample in lead.T]
            estimate = Estimate.from_resamples(np.exp(crossings))
            settings = settings_of(problem, WITHIN_A_PROBLEM)[rows["name"].iloc[0]]
            yield rival, estimate, settings | {"against": against}
