from collections.abc import Iterator

import xarray as xr

from liplearn.analysis.regression import mean, recorded, slope
from liplearn.analysis.verdicts import Claim, Judge
from liplearn.studies.convergence import floor_claims, unless_it_stops
from liplearn.studies.datasets import each_case, has, label

GAP = "|L* − L(n)|"
SLOPE_ROUNDING = 1e-4  # the slope between two samples that nearly coincide is far from exact


def claims(results: xr.Dataset, judge: Judge) -> Iterator[Claim]:
    for name, case in each_case(results):
        role = label(case, "role")
        for claim, quantity, errors in [
            ("Lemma 14", GAP, constant_gap(case)),
            ("Theorem 15", "sup error", case["sup_error"]),
        ]:
            finding = unless_it_stops(judge.vanishes(errors), case, "sup_error", judge)
            if case["constant"].max() > case["best_lipschitz"] * (1 + SLOPE_ROUNDING):
                finding = finding.contradicted("L(n) has passed L*, and never falls")
            yield Claim(claim, name, role, quantity, finding)
        yield from floor_claims(case, judge)
        if label(case, "allowance_factor") == 1:
            yield from _rates(name, case, judge)
            yield from _coverage(name, case, judge)


def _rates(name: str, case: xr.Dataset, judge: Judge) -> Iterator[Claim]:
    role = label(case, "role")
    finding = judge.rate(case["sup_error"], label(case, "exponent"))
    if has(case, "overshoot") and case["overshoot"].max() > judge.margins.rounding:
        finding = finding.contradicted("the prediction leaves the bounds that L* gives")
    finding = unless_it_stops(finding, case, "sup_error", judge)
    yield Claim("Rate of LACKI", name, role, "sup error", finding)
    if has(case, "constant_exponent"):
        measured = slope(constant_gap(case), with_logarithm=False)
        finding = judge.equals(measured, label(case, "constant_exponent"))
        yield Claim("Rate of LACKI", name, role, f"slope of {GAP}", finding)


def _coverage(name: str, case: xr.Dataset, judge: Judge) -> Iterator[Claim]:
    missed = recorded(case["missed"]).isel(n=-1)
    for kappa in sorted({missed["kappa"].values[0], missed["kappa"].values[-1]}):
        finding = judge.at_most(mean(missed.sel(kappa=kappa)), 0)
        if finding.measured > 0:
            finding = finding.contradicted("")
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
