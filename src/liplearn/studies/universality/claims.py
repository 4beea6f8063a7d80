import math
from collections.abc import Iterator
from typing import get_args

import numpy as np
import xarray as xr

from liplearn.analysis.regression import maximum, mean, upper_half
from liplearn.analysis.verdicts import Claim, Finding, Judge
from liplearn.problems.processes import Step
from liplearn.studies.datasets import label
from liplearn.studies.universality.reading import cases_with, error_parts, floor_cases, runs
from liplearn.studies.universality.settings import BLOCKS, ON_SCHEDULE, Forecaster

CLOSE = 0.01  # of V*

LIMITS = {
    "paper": ("test", "paper's schedule"),
    "oracle": ("test", "oracle"),
    "power": ("extension", "power schedule"),
    "fixed": ("control", "fixed L"),
    "unbounded": ("extension", "no bound"),
    "spectral": ("extension", "spectral layers"),
}
FLOORS = {
    "best_in_class": ("test", "best L-Lipschitz forecast"),
    "paper": LIMITS["paper"],
    "power": LIMITS["power"],
    "unbounded": ("control", "no bound, at the paper's L"),
}
MINIMISERS = {"oracle": LIMITS["oracle"], "linear": ("control", "linear fit")}
SAMPLINGS = {
    "independent": ("test", "independent windows"),
    "consecutive": ("extension", "consecutive windows"),
    "blocks": ("control", "whole blocks"),
}


def claims(results: xr.Dataset, judge: Judge) -> Iterator[Claim]:
    forecasts = cases_with(results, "population")
    for claim, cases, check in [
        ("Theorem 2", forecasts, _limits),
        ("Error floor", floor_cases(results), _floors),
        ("Lemma 1", cases_with(results, "beta"), _blocking),
        ("Lemma 2", forecasts, _minimisers),
        ("Lemma 3", cases_with(results, "wasserstein"), _discrepancies),
    ]:
        for name, case in cases.items():
            for role, quantity, finding in check(case, judge):
                role = label(case, "role") if role == "test" else role
                yield Claim(claim, name, role, quantity, finding)


def facts(results: xr.Dataset) -> dict[str, object]:
    forecasts = cases_with(results, "population")
    return {
        "blocks": BLOCKS,
        "close": CLOSE,
        "floor_constant": Step.FLOOR,
        "forecasts": [_at_the_end(name, case) for name, case in forecasts.items()],
        "floors": [_when_close(name, case) for name, case in floor_cases(results).items()],
    }


def _limits(case: xr.Dataset, judge: Judge) -> Iterator[tuple[str, str, Finding]]:
    for name, run in runs(case, *LIMITS).items():
        if name in ON_SCHEDULE and _is_out_of_reach(run):
            continue
        role, words = LIMITS[name]
        if role == "test" and label(case, "mixing") != "exponential":
            role = "extension"
        yield role, f"population excess, {words}", judge.vanishes(run["population"])


def _is_out_of_reach(run: xr.Dataset) -> bool:
    """Whether the bound still excludes the optimum at the last T, so that no limit can be seen."""
    return bool(run["lipschitz"].max() < label(run, "best_lipschitz"))


def _floors(case: xr.Dataset, judge: Judge) -> Iterator[tuple[str, str, Finding]]:
    found = runs(case, *FLOORS)
    for name, run in found.items():
        role, words = FLOORS[name]
        bound = found["paper" if name == "unbounded" else name]["lipschitz"]
        product = upper_half(run["population"] * bound).mean("n")
        yield role, f"excess × L, {words}", judge.equals(mean(product), Step.FLOOR)


def _blocking(case: xr.Dataset, judge: Judge) -> Iterator[tuple[str, str, Finding]]:
    ratios = [
        ("test", "tail probability over its bound", case["tail_ratio"]),
        ("test", "total variation over its bound", case["variation"] / case["variation_bound"]),
    ]
    if label(case, "mixing") != "exponential":
        ratio = case["variation"] / case["exponential_bound"]
        ratios.append(("control", "total variation over an exponential bound", ratio))
    for role, quantity, ratio in ratios:
        yield role, quantity, judge.at_most(maximum(ratio), 1)


def _minimisers(case: xr.Dataset, judge: Judge) -> Iterator[tuple[str, str, Finding]]:
    """Lemma 2 with its supremum taken over two functions only, which makes it harder to meet."""
    for best in runs(case, "best_in_class").values():
        for name, run in runs(case, *MINIMISERS).items():
            role, words = MINIMISERS[name]
            gap = np.maximum(run["in_sample"], run["population"]) - best["population"]
            own, of_best = (abs(each["in_sample"] - each["population"]) for each in (run, best))
            ratio = gap / (2 * np.maximum(own, of_best))
            yield role, f"gap over its bound, {words}", judge.at_most(maximum(ratio), 1)


def _discrepancies(case: xr.Dataset, judge: Judge) -> Iterator[tuple[str, str, Finding]]:
    exponent = 1 / (label(case, "inputs") + 2)
    for sampling, (role, words) in SAMPLINGS.items():
        distances = case["wasserstein"].sel(sampling=sampling)
        yield role, f"Wasserstein distance, {words}", judge.rate(distances, exponent)


def _at_the_end(name: str, case: xr.Dataset) -> dict[str, object]:
    size = label(case, "max_size")
    last = {
        forecaster: run.sel(n=size)
        for forecaster, run in runs(case, "optimum", *get_args(Forecaster)).items()
        if size in run["n"]
    }
    rivals = {"paper", "unbounded"} <= last.keys()
    return {
        "case": name,
        "size": size,
        "optimal_risk": float(case["optimal_risk"].mean()),
        "scores": {
            forecaster: {score: float(values.mean()) for score, values in run.items()}
            for forecaster, run in last.items()
        },
        "out_of_reach": any(map(_is_out_of_reach, runs(case, "paper").values())),
        "unbounded_gain": mean(
            last["paper"]["population"] - last["unbounded"]["population"]
        )._asdict()
        if rivals
        else None,
        "parts": {
            part: {"size": int(error["n"][-1]), "mean": float(error.isel(n=-1).mean())}
            for part, error in error_parts(case).items()
        },
    }


def _when_close(name: str, case: xr.Dataset) -> dict[str, object]:
    """The bound at which the floor is a small share of V*, and the T at which it is reached."""
    bound = Step.FLOOR / (CLOSE * float(case["optimal_risk"].mean()))
    digits = (bound / label(case, "constant")) ** 3 / math.log(10)
    return {"case": name, "lipschitz": bound, "paper_digits": digits, "power_size": bound**3}
