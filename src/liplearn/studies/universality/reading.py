"""Views of the results that the claims and the figures share."""

import xarray as xr

from liplearn.problems.processes import Step
from liplearn.studies.datasets import each_case, has, label
from liplearn.studies.universality.settings import Point

SCORES = ["population", "in_sample", "prequential", "lipschitz", "measured_slope"]


def cases_with(results: xr.Dataset, name: str) -> dict[str, xr.Dataset]:
    return {key: case for key, case in each_case(results) if has(case, name)}


def runs(case: xr.Dataset, *forecasters: str) -> dict[str, xr.Dataset]:
    """Those of these forecasters that the case ran, each at the sizes that it reached.

    `regret` is the prequential loss minus that of the optimal forecast on the same path. It has
    the same limit as the prequential loss minus V*, without the luck of the path.
    """
    scores = case[SCORES]
    scores["regret"] = case["prequential"] - case["prequential"].sel(forecaster="optimum")
    found = {
        name: scores.sel(forecaster=name) for name in forecasters if name in case["forecaster"]
    }
    return {
        name: run.dropna("n", how="all", subset=["population"]).dropna("replicate", how="all")
        for name, run in found.items()
        if has(run, "population")
    }


def bounds_of(run: xr.Dataset) -> xr.DataArray:
    return run["lipschitz"].isel(replicate=0, drop=True)


def is_short(case: xr.Dataset) -> bool:
    """Whether the forecasters see less of the past than the process depends on."""
    return "memory" in case.coords and label(case, "window") < label(case, "memory")


def step_cases(results: xr.Dataset) -> dict[str, xr.Dataset]:
    """The forecasts of the step process under squared loss, whose floor has a formula."""
    forecasts = cases_with(results, "population")
    return {name: case for name, case in forecasts.items() if is_squared_step(case)}


def is_squared_step(case: xr.Dataset) -> bool:
    return (label(case, "process"), label(case, "loss")) == ("step", "squared")


def floor_cases(results: xr.Dataset) -> dict[str, xr.Dataset]:
    """Those in which the paper's schedule is where the formula holds."""
    return {
        name: case
        for name, case in step_cases(results).items()
        if any(
            bounds_of(run).min() >= Step.FLOOR_HOLDS_FROM
            for run in runs(case, "best_in_class").values()
        )
    }


def step_floors(run: xr.Dataset) -> dict[str, xr.DataArray]:
    """The floor of the bound at T, and its mean over the steps that were forecast up to T."""
    floor, steps = Step.FLOOR / bounds_of(run), run["n"]  # the fit at T serves T steps
    mean = (floor * steps).cumsum("n") / steps.cumsum("n")
    return {"population": floor, "regret": mean.shift(n=1)}


def power_runs(results: xr.Dataset, forecaster: str) -> dict[str, xr.Dataset]:
    """On the step process under squared loss, by case, with the slowest schedule first."""
    found = {
        name: run
        for name, case in step_cases(results).items()
        for run in runs(case, forecaster).values()
    }
    return dict(sorted(found.items(), key=lambda item: float(bounds_of(item[1])[0])))


def exponent_of(run: xr.Dataset) -> float:
    """Of a power schedule. Results of 0.1.0 have only the default."""
    return float(label(run, "exponent") if "exponent" in run.coords else 1 / (run["inputs"] + 2))


def parts_along(case: xr.Dataset, axis: str) -> xr.DataArray:
    """The parts of the excess along a field of `Point`, which becomes their dimension `along`."""
    chosen = (case["point_axis"] == Point._fields.index(axis)).values
    parts = case["parts"].isel(point=chosen).dropna("replicate", how="all")
    fields = {field: ("point", case[f"point_{field}"].values[chosen]) for field in Point._fields}
    return parts.assign_coords(fields | {"point": fields[axis]}).rename(point="along")
