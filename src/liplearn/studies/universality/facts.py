"""The numbers that the report quotes beside the verdicts."""

import math
from typing import get_args

import xarray as xr

from liplearn.analysis.regression import mean
from liplearn.problems.processes import Step
from liplearn.studies.datasets import has, label
from liplearn.studies.universality.reading import (
    bounds_of,
    cases_with,
    exponent_of,
    floor_cases,
    is_short,
    parts_along,
    power_runs,
    runs,
)
from liplearn.studies.universality.settings import BLOCKS, IDEAL_STEPS, Forecaster

CLOSE = 0.01  # of V*


def facts(results: xr.Dataset) -> dict[str, object]:
    forecasts = cases_with(results, "population")
    return {
        "blocks": BLOCKS,
        "close": CLOSE,
        "floor_constant": Step.FLOOR,
        "ideal_steps": IDEAL_STEPS,
        "forecasts": [_at_the_end(name, case) for name, case in forecasts.items()],
        "floors": [_when_close(name, case) for name, case in floor_cases(results).items()],
        "best_exponents": _best_exponents(results),
        "parts": [_parts(name, case) for name, case in cases_with(results, "parts").items()],
    }


def _at_the_end(name: str, case: xr.Dataset) -> dict[str, object]:
    found = runs(case, *get_args(Forecaster))
    rivals = {"paper", "unbounded"} <= found.keys()
    best = label(case, "best_lipschitz")
    return {
        "case": name,
        "optimal_risk": float(case["optimal_risk"].mean()),
        "best_lipschitz": best if math.isfinite(best) else None,
        "window": label(case, "window") if is_short(case) else None,
        "window_floor": float(case["window_floor"].mean()) if has(case, "window_floor") else None,
        "scores": {
            forecaster: {score: float(values.mean()) for score, values in run.isel(n=-1).items()}
            | {"size": int(run["n"][-1]), "first_lipschitz": float(bounds_of(run)[0])}
            for forecaster, run in found.items()
        },
        "unbounded_gain": mean(
            (found["paper"]["population"] - found["unbounded"]["population"]).isel(n=-1)
        )._asdict()
        if rivals
        else None,
    }


def _when_close(name: str, case: xr.Dataset) -> dict[str, object]:
    """The bound at which the floor is a small share of V*, and the T at which it is reached."""
    bound = Step.FLOOR / (CLOSE * float(case["optimal_risk"].mean()))
    best = runs(case, "best_in_class")["best_in_class"]
    bounds, logarithms = bounds_of(best).values, [math.log(size) for size in best["n"].values]
    # Read from the bounds, since the schedule of 0.1.0 had another m.
    power = math.log(logarithms[-1] / logarithms[0]) / math.log(bounds[-1] / bounds[0])
    digits = logarithms[0] * (bound / bounds[0]) ** power / math.log(10)
    growth = bounds[-1] / bounds[0] - 1
    return {"case": name, "lipschitz": bound, "paper_digits": digits, "growth": growth}


def _best_exponents(results: xr.Dataset) -> list[dict[str, float]]:
    """At each T that two schedules reached, the one under which the exact minimiser does best."""
    at_size: dict[int, list[tuple[float, float]]] = {}
    for run in power_runs(results, "oracle_power").values():
        for size, excess in run["population"].mean("replicate").to_series().items():
            at_size.setdefault(size, []).append((excess, exponent_of(run)))
    return [
        {"size": size, "excess": min(tried)[0], "exponent": min(tried)[1]}
        for size, tried in sorted(at_size.items())
        if len(tried) > 1
    ]


def _parts(name: str, case: xr.Dataset) -> dict[str, object]:
    means = parts_along(case, "bound").mean("replicate")
    return {
        "case": name,
        "size": label(case, "max_size"),
        "width": label(case, "width"),
        "rows": [
            {"lipschitz": float(bound), **means.sel(along=bound).to_series().to_dict()}
            for bound in means["along"].values
        ],
    }
