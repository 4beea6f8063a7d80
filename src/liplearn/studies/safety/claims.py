from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

import xarray as xr

from liplearn.analysis.regression import maximum, mean, recorded
from liplearn.analysis.verdicts import Claim, Finding, Judge
from liplearn.studies.datasets import each_case, label
from liplearn.studies.safety.settings import Knowledge


def claims(results: xr.Dataset, judge: Judge) -> Iterator[Claim]:
    for name, case in cases_of(results, "pendulum").items():
        role, runs = label(case, "role"), runs_of(case)
        yield Claim("Safety", name, role, "failed trials", _safety(runs["bounds"], judge))
        if "prediction" in runs:
            # Unless the reference passes the limit, it need not fail.
            role = "control" if label(case, "amplitude") > label(case, "limit") else "extension"
            angles, limit = runs["prediction"]["largest_angle"], label(case, "limit")
            note = f"of {angles.size} trials, {int((angles > limit).sum())} passed the limit"
            finding = replace(judge.at_most(maximum(angles), limit), note=note)
            yield Claim("Safety", name, role, "largest angle, without bounds", finding)
    for name, case in cases_of(results, "floor").items():
        finding = judge.stops_at(case["sup_error"], predicted_floor(case))
        yield Claim("Error floor", name, label(case, "role"), "sup error", finding)


def facts(results: xr.Dataset) -> dict[str, object]:
    rows = [
        {"case": name, "role": label(case, "role"), "controller": controller, **_summary(run)}
        for name, case in cases_of(results, "pendulum").items()
        for controller, run in runs_of(case).items()
    ]
    return {"runs": rows}


def cases_of(results: xr.Dataset, experiment: str) -> dict[str, xr.Dataset]:
    return {
        name: case for name, case in each_case(results) if label(case, "experiment") == experiment
    }


def runs_of(case: xr.Dataset) -> dict[str, xr.Dataset]:
    """The trials of each controller that the case ran."""
    ran = recorded(case["steps_run"])
    case = case.sel(replicate=ran["replicate"])
    names = [name for name in get_args(Knowledge) if name in ran["controller"]]
    return {name: case.sel(controller=name) for name in names}


def predicted_floor(case: xr.Dataset) -> float:
    return float(label(case, "lipschitz") * label(case, "sigma") / 2)


def _safety(run: xr.Dataset, judge: Judge) -> Finding:
    """One failure contradicts a guarantee, so their share has no interval."""
    rounding = judge.margins.rounding
    ways = {
        "passed the limit": run["largest_angle"] > run["limit"] + rounding,
        "left a tube": run["escape"] > rounding,
        "refuted": is_refuted(run),
    }
    share = mean(xr.concat(list(ways.values()), "way").any("way").astype(float))
    finding = judge.at_most(share._replace(low=share.value, high=share.value), 0)
    counts = ", ".join(f"{int(trials.sum())} {way}" for way, trials in ways.items())
    finding = replace(finding, note=f"of {share.replicates}: {counts}")
    if finding.verdict == "supported" and (unguarded := int(run["unguarded"].sum())):
        return replace(finding, verdict="inconclusive", note=f"{unguarded} steps were unguarded")
    return finding


def is_refuted(run: xr.Dataset) -> xr.DataArray:
    return run["steps_run"] < run["steps"]


def _summary(run: xr.Dataset) -> dict[str, object]:
    last, refuted = run.sel(n=label(run, "steps")), is_refuted(run)
    return {
        "trials": run.sizes["replicate"],
        "escaped": int((run["escape"] > 0).sum()),
        "refuted": int(refuted.sum()),
        "refuted_at": float(run["steps_run"][refuted].median()) if refuted.any() else None,
        "largest_angle": float(run["largest_angle"].max()),
        "cost": float(last["tracking_cost"].mean()),
        "tube_width": float(last["tube_width"].median()),
    } | {
        name: int(run[name].sum())
        for name in ["steps_run", "violations", "infeasible", "unguarded"]
    }
