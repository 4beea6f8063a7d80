from collections.abc import Iterator

import numpy as np
import xarray as xr

from liplearn.analysis.regression import Estimate, recorded, resampled_slopes, slope
from liplearn.analysis.verdicts import Claim, Judge
from liplearn.arrays import Floats
from liplearn.problems.spaces import Space
from liplearn.studies.convergence import unless_it_stops
from liplearn.studies.datasets import each_case, has, label
from liplearn.studies.grouping import alike, distinctions, settings_of
from liplearn.theory.lower_bound import least_error

CROSSOVER = 2
NORMS = {"sup_error": "sup error", "l2_error": "L2 error"}
METHOD = {"estimator", "lipschitz_factor"}
# The cases of one problem agree on every setting but these.
WITHIN_A_PROBLEM = METHOD | {"noise.eta", "role", "replicates", "max_n"}


def claims(results: xr.Dataset, judge: Judge) -> Iterator[Claim]:
    for name, case in each_case(results):
        role, claim = label(case, "role"), _claim(case)
        for error, quantity in list(NORMS.items())[: 2 if claim == "Table 1" else 1]:
            errors, has_logarithm = at_best_bandwidth(case[error]), error == "sup_error"
            finding = judge.rate(errors, label(case, "exponent"), with_logarithm=has_logarithm)
            yield Claim(claim, name, role, quantity, unless_it_stops(finding, case, error, judge))
    found = list(crossovers(results))
    for rival in dict.fromkeys(rival for rival, _, _ in found):
        estimates, settings = zip(*(row[1:] for row in found if row[0] == rival), strict=True)
        for estimate, where in zip(estimates, distinctions(settings), strict=True):
            name = f"{rival} ({where})" if where else rival
            finding = judge.equals(estimate, CROSSOVER)
            yield Claim("Condition on η", name, "test", "crossover in η", finding)


def _claim(case: xr.Dataset) -> str:
    if label(case, "estimator") == "clipped":
        return "Lower bound"
    return "Own estimator" if _is_own(case) and label(case, "role") == "extension" else "Table 1"


def facts(results: xr.Dataset) -> dict[str, object]:
    last = {}
    for name, case in each_case(results):
        sup, l2 = (at_best_bandwidth(case[error]) for error in NORMS)
        last[name] = {"sup": float(sup[:, -1].mean()), "l2": float(l2[:, -1].mean())}
    described = [
        {"name": name, "cases": problem["case"].values.tolist(), "contests": _contests(problem)}
        for name, problem in problems(results).items()
    ]
    at_the_tip = {
        name: {
            "slope": slope(errors, with_logarithm=False).value,
            "least_slope": slope(errors.copy(data=errors.notnull() * least), False).value,
            "excess": float(errors[:, -1].mean() / least[-1]),
        }
        for name, errors, least in tip_errors(results)
    }
    return {"last": last, "methods": methods(results), "problems": described, "tip": at_the_tip}


def tip_errors(results: xr.Dataset) -> Iterator[tuple[str, xr.DataArray, Floats]]:
    """Each case that Le Cam's bound covers, its errors at the cone's tip, and that bound.

    The bandwidth is the best for the sup error. The best for one point would be fitted to its luck.
    """
    for name in in_the_running(results):
        case = results.sel(case=name)
        kind = label(case, "noise"), label(case, "design")
        if has(case, "tip_error") and kind == ("power", "uniform"):
            best = at_best_bandwidth(case["sup_error"])["bandwidth"]
            errors = recorded(case["tip_error"]).sel(bandwidth=best)
            space = Space(*(label(case, key) for key in ["d", "p", "alpha"]))
            constants = (label(case, key) for key in ["eta", "noise_bound", "best_lipschitz"])
            yield name, errors, least_error(errors["n"].values, space, *constants)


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
    tests = results.sel(case=(results["role"] == "test") & (results["estimator"] != "clipped"))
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
