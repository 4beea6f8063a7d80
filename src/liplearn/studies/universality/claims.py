from collections.abc import Iterator

import xarray as xr

from liplearn.analysis.evidence import withheld
from liplearn.analysis.regression import maximum, mean, upper_half
from liplearn.analysis.verdicts import Claim, Finding, Judge
from liplearn.problems.processes import Step
from liplearn.studies.datasets import has, label
from liplearn.studies.universality.facts import facts as facts
from liplearn.studies.universality.reading import (
    bounds_of,
    cases_with,
    exponent_of,
    floor_cases,
    is_short,
    runs,
    step_floors,
)
from liplearn.studies.universality.settings import SCHEDULES

type Rows = Iterator[tuple[str, str, Finding]]  # each with its role and quantity

LIMITS = {
    "paper": "network, paper's schedule",
    "oracle": "oracle, paper's schedule",
    "power": "network, power schedule",
    "oracle_power": "oracle, power schedule",
    "fixed": "network, fixed L",
    "oracle_fixed": "oracle, fixed L",
    "unbounded": "network, no bound",
    "spectral": "spectral network, paper's schedule",
}
EXCESSES = {"population": "population excess", "regret": "prequential excess"}
FLOORS = {
    "best_in_class": "best L-Lipschitz forecast",
    "paper": "paper's schedule",
    "oracle": "oracle",
}
SAMPLINGS = {
    "independent": ("test", "independent windows"),
    "consecutive": ("extension", "consecutive windows"),
    "blocks": ("control", "whole blocks"),
}


def claims(results: xr.Dataset, judge: Judge) -> Iterator[Claim]:
    forecasts = cases_with(results, "population")
    for claim, cases, check in [
        ("Theorem 2", forecasts, _limits),
        ("Error floor", floor_cases(results), _moving_floors),
        ("Error floor", forecasts, _fixed_floors),
        ("Lemma 1", cases_with(results, "beta"), _blocking),
        ("Lemma 3", cases_with(results, "wasserstein"), _discrepancies),
    ]:
        for name, case in cases.items():
            for role, quantity, finding in check(case, judge):
                role = label(case, "role") if role == "test" else role
                yield Claim(claim, name, role, quantity, finding)


def _limits(case: xr.Dataset, judge: Judge) -> Rows:
    for name, run in runs(case, *LIMITS).items():
        schedule, over = SCHEDULES.get(name), ""
        excesses = run[list(EXCESSES)]
        if schedule == "paper" and _excludes_optimum(run) and not is_short(case):
            # The floor falls too slowly to see. The proof shows that what lies above it vanishes.
            best = runs(case, "best_in_class").get("best_in_class")
            if best is None:
                continue
            excesses, over = excesses - best[list(EXCESSES)], " over the class's best"
        falls = True
        for score, words in EXCESSES.items():
            errors = excesses[score].dropna("n", how="all")
            if errors.sizes["n"] > 2:
                finding = _unless_held_up(judge.vanishes(errors), case, name, run)
                if not falls:  # a running mean goes on falling after its terms have stopped
                    finding = withheld(finding, "the population excess is not seen to vanish")
                falls = finding.verdict == "supported"
                yield _role(case, name, run), f"{words}{over}, {LIMITS[name]}", finding


def _excludes_optimum(run: xr.Dataset) -> bool:
    """At the last T, and by more than rounding."""
    return bool(bounds_of(run)[-1] < (1 - 1e-9) * label(run, "best_lipschitz"))


def _is_frozen_short(name: str, run: xr.Dataset) -> bool:
    return SCHEDULES.get(name) == "fixed" and _excludes_optimum(run)


def _unless_held_up(finding: Finding, case: xr.Dataset, name: str, run: xr.Dataset) -> Finding:
    """A slope cannot show a limit of 0 if the class never comes to hold the optimum."""
    if is_short(case):
        least = case["window_floor"] if has(case, "window_floor") else None
    elif _is_frozen_short(name, run):
        best = runs(case, "best_fixed").get("best_fixed")
        least = None if best is None else best["population"].isel(n=-1)
    else:
        return finding
    if least is not None and (level := mean(least)).low > 0:
        return finding.contradicted(f"the best function of its class stops at {level.value:.3g}")
    return withheld(finding, "its class excludes the optimum")


def _role(case: xr.Dataset, name: str, run: xr.Dataset) -> str:
    # From L = T^(1/inputs) on, the bound lets a function pass through neighbouring samples.
    overfits = name == "oracle_power" and exponent_of(run) * label(case, "inputs") >= 1
    if is_short(case) or _is_frozen_short(name, run) or overfits:
        return "control"
    is_covered = name in ("paper", "oracle") and label(case, "mixing") == "exponential"
    return "test" if is_covered else "extension"


def _moving_floors(case: xr.Dataset, judge: Judge) -> Rows:
    """On the step process, where the excess under a bound L is at least a constant over L."""
    found = runs(case, *FLOORS, "unbounded")
    floors = step_floors(found["best_in_class"])

    def constant(run: xr.Dataset, score: str) -> Finding:
        scaled = Step.FLOOR * run[score] / floors[score]
        finding = judge.equals(mean(upper_half(scaled).mean("n")), Step.FLOOR, judge.margins.floor)
        # A finite sample adds to the floor, by less as T grows.
        return judge.unless_nearing(finding, scaled) if finding.measured > Step.FLOOR else finding

    for name, run in found.items():
        if name == "unbounded":
            yield "control", "excess × L, no bound, at the paper's L", constant(run, "population")
            continue
        yield "test", f"excess × L, {FLOORS[name]}", constant(run, "population")
        if name != "best_in_class":
            yield (
                "test",
                f"prequential excess / mean(1 / L), {FLOORS[name]}",
                constant(run, "regret"),
            )


def _fixed_floors(case: xr.Dataset, judge: Judge) -> Rows:
    for best in runs(case, "best_fixed").values():
        levels = best["population"].isel(n=-1, drop=True)
        for name, run in runs(case, "fixed", "oracle_fixed").items():
            if _excludes_optimum(run) and (levels > 0).all():
                # Over its own replicate's level, with which it shares its held-out windows.
                finding = judge.stops_at(run["population"] / levels, 1)
                yield "test", f"excess over its floor, {LIMITS[name]}", finding


def _blocking(case: xr.Dataset, judge: Judge) -> Rows:
    ratios = [
        ("test", "tail probability over its bound", case["tail_ratio"]),
        ("test", "total variation over its bound", case["variation"] / case["variation_bound"]),
    ]
    if label(case, "mixing") != "exponential":
        ratio = case["variation"] / case["exponential_bound"]
        ratios.append(("control", "total variation over an exponential bound", ratio))
    for role, quantity, ratio in ratios:
        yield role, quantity, judge.at_most(maximum(ratio), 1)


def _discrepancies(case: xr.Dataset, judge: Judge) -> Rows:
    exponent = 1 / (label(case, "inputs") + 2)
    for sampling, (role, words) in SAMPLINGS.items():
        distances = case["wasserstein"].sel(sampling=sampling)
        yield role, f"Wasserstein distance, {words}", judge.rate(distances, exponent)
