from collections.abc import Iterator

import xarray as xr

from liplearn.analysis.regression import mean, recorded
from liplearn.analysis.verdicts import Claim, Judge
from liplearn.studies.datasets import each_case, label


def claims(results: xr.Dataset, judge: Judge) -> Iterator[Claim]:
    for name, case in each_case(results):
        role = label(case, "role")
        yield Claim("Lemma 14", name, role, "|L* − L(n)|", judge.vanishes(constant_gap(case)))
        yield Claim("Theorem 15", name, role, "sup error", judge.vanishes(case["sup_error"]))
        if role == "control":
            continue
        finding = judge.rate(case["sup_error"], label(case, "exponent"))
        yield Claim("Rate of LACKI", name, "extension", "sup error", finding)
        missed = recorded(case["missed"]).isel(n=-1)
        for kappa in sorted({missed["kappa"].values[0], missed["kappa"].values[-1]}):
            finding = judge.at_most(mean(missed.sel(kappa=kappa)), 0)
            yield Claim("Bounds from LACKI", name, "extension", f"missed, κ = {kappa:g}", finding)


def constant_gap(case: xr.Dataset) -> xr.DataArray:
    return abs(case["best_lipschitz"] - case["constant"])


def facts(results: xr.Dataset) -> dict[str, object]:
    return {"last": {name: _at_largest_size(case) for name, case in each_case(results)}}


def _at_largest_size(case: xr.Dataset) -> dict[str, object]:
    last = case.sel(n=label(case, "max_n")).mean("replicate")
    missed = last["missed"].dropna("kappa")
    safe = missed["kappa"].values[missed.values == 0]
    return {
        "constant": float(last["constant"]),
        "error": float(last["sup_error"]),
        "error_ratio": float(last["sup_error"] / last["sup_error_known"]),
        "least_kappa": float(missed["kappa"][0]),
        "missed": float(missed[0]),
        "safe_kappa": float(safe[0]) if len(safe) else None,
    }
