"""Views of the results that the claims and the figures share."""

import xarray as xr

from liplearn.problems.processes import Step
from liplearn.studies.datasets import each_case, has, label


def cases_with(results: xr.Dataset, name: str) -> dict[str, xr.Dataset]:
    return {key: case for key, case in each_case(results) if has(case, name)}


def runs(case: xr.Dataset, *forecasters: str) -> dict[str, xr.Dataset]:
    """Those of these forecasters that the case ran, each at the sizes that it reached."""
    scores = case.drop_dims(["sampling", "block"], errors="ignore")
    found = {
        name: scores.sel(forecaster=name) for name in forecasters if name in case["forecaster"]
    }
    return {
        name: run.dropna("n", how="all", subset=["population"])
        for name, run in found.items()
        if has(run, "population")
    }


def floor_cases(results: xr.Dataset) -> dict[str, xr.Dataset]:
    """The step process under squared loss, where the paper's schedule meets a known floor."""
    return {
        name: case
        for name, case in cases_with(results, "population").items()
        if (label(case, "process"), label(case, "loss")) == ("step", "squared")
        and any(
            run["lipschitz"].min() >= Step.FLOOR_HOLDS_FROM for run in runs(case, "paper").values()
        )
    }


def error_parts(case: xr.Dataset) -> dict[str, xr.DataArray]:
    """The excess risk under the paper's schedule, split with the oracle. Empty without one."""
    excess = [run["population"] for run in runs(case, "best_in_class", "oracle", "paper").values()]
    if len(excess) < 3:
        return {}
    best, oracle, network = xr.align(*excess)
    return {"approximation": best, "estimation": oracle - best, "optimisation": network - oracle}
