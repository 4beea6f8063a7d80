from collections.abc import Iterator

import numpy as np
import xarray as xr

from liplearn.analysis.regression import Estimate, recorded, resampled_slopes, slope
from liplearn.analysis.verdicts import Claim, Judge
from liplearn.studies.datasets import each_case, label

CROSSOVER = 2
# Two cases are compared only if they agree on these, and so differ in nothing but the estimator.
SAME_PROBLEM = ["d", "alpha", "target", "noise", "design", "eta", "max_n", "replicates"]


def claims(results: xr.Dataset, judge: Judge) -> Iterator[Claim]:
    for name, case in each_case(results):
        finding = judge.rate(at_best_bandwidth(case["sup_error"]), label(case, "exponent"))
        yield Claim("Table 1", name, label(case, "role"), "sup error", finding)
    for rival, estimate in crossovers(results):
        finding = judge.equals(estimate, CROSSOVER)
        yield Claim("Condition on η", rival, "test", "crossover in η", finding)


def facts(results: xr.Dataset) -> dict[str, object]:
    last = {}
    for name, case in each_case(results):
        sup, l2 = (at_best_bandwidth(case[norm]) for norm in ["sup_error", "l2_error"])
        last[name] = {
            "sup": float(sup[:, -1].mean()),
            "l2": float(l2[:, -1].mean()),
            "l2_slope": slope(l2, with_logarithm=False).value,
        }
    return {"last": last}


def at_best_bandwidth(errors: xr.DataArray) -> xr.DataArray:
    """At each n, the bandwidth with the least mean error: an oracle's, which no user can beat."""
    errors = recorded(errors)
    return errors.isel(errors.mean("replicate").argmin(["bandwidth"]))


def crossovers(results: xr.Dataset) -> Iterator[tuple[str, Estimate]]:
    """For each rival, the η at which its slope overtakes interpolation's."""
    labels = results["case"].to_dataframe(name="name").query("role == 'test'")
    is_ours = labels["estimator"] == "interpolation"
    pairs = labels[~is_ours].merge(labels[is_ours], on=SAME_PROBLEM, suffixes=("", "_ours"))
    for rival, rows in pairs.groupby("estimator", sort=False):
        rows = rows.drop_duplicates("eta").sort_values("eta")
        if not rows["eta"].min() <= CROSSOVER / 2 < 2 * CROSSOVER <= rows["eta"].max():
            continue  # a crossover off the grid is put at its end, which must then be far from 2
        theirs, ours = [
            [
                resampled_slopes(at_best_bandwidth(results["sup_error"].sel(case=name)), True)
                for name in rows[column]
            ]
            for column in ["name", "name_ours"]
        ]
        lead = np.maximum.accumulate(np.subtract(theirs, ours), axis=0)
        crossings = [np.interp(0, resample, np.log(rows["eta"])) for resample in lead.T]
        yield str(rival), Estimate.from_resamples(np.exp(crossings))
