from collections.abc import Iterator

import xarray as xr

from liplearn.analysis.evidence import unless_exceeded, withheld
from liplearn.analysis.regression import maximum, mean, recorded
from liplearn.analysis.verdicts import Claim, Finding, Judge
from liplearn.studies.datasets import each_case, has, label

ESCAPES = {
    "interpolation": ("escape", "f leaves the bounds"),
    "lacki": ("lacki_escape", "it leaves the bounds of L*"),
}


def claims(results: xr.Dataset, judge: Judge) -> Iterator[Claim]:
    for name, case in each_case(results):
        for learner, role in _roles(case).items():
            yield from _tracking(name, case.sel(learner=learner), role, judge)


def facts(results: xr.Dataset) -> dict[str, object]:
    return {name: _facts_of(case) for name, case in each_case(results)}


def _roles(case: xr.Dataset) -> dict[str, str]:
    """The learners that are judged. The true dynamics are only a baseline."""
    roles = {"interpolation": label(case, "role")}
    if label(case, "role") != "control":
        roles["lacki"] = "extension"
        if label(case, "needs_learning"):
            roles["no_learning"] = "control"
    return {learner: role for learner, role in roles.items() if learner in _learners(case)}


def _tracking(name: str, run: xr.Dataset, role: str, judge: Judge) -> Iterator[Claim]:
    """`run` is one case under one learner."""
    learner, errors = label(run, "learner").replace("_", " "), run["tracking_error"]
    quantity, is_stated = f"tracking error, {learner}", label(run, "regular_sampling")
    finding = _checked(judge.vanishes(errors), run, judge)
    yield Claim(label(run, "theorem"), name, role, quantity, finding)

    finding = _checked(judge.rate(errors, label(run, "exponent")), run, judge)
    if has(run, "missed_cells") and not _broken_assumption(run):
        regular = judge.at_most(maximum(run["missed_cells"]), 0)
        missed = f"share of cells missed, {learner}"
        yield Claim("Definition 10", name, role if is_stated else "extension", missed, regular)
        if regular.verdict != "supported":
            finding = withheld(finding, "the state does not meet Definition 10")
    elif not has(run, "missed_cells"):
        finding = withheld(finding, "Definition 10 was not measured")
    if is_stated:
        # The rate is stated for a contraction, and not for a stable matrix.
        is_proved = role != "test" or label(run, "theorem") == "Theorem 19"
        yield Claim("Theorem 24", name, role if is_proved else "extension", quantity, finding)


def _checked(finding: Finding, run: xr.Dataset, judge: Judge) -> Finding:
    rounding = judge.margins.rounding
    finding = unless_exceeded(
        finding, run["recursion_residual"], rounding, "the error leaves its recursion"
    )
    escape, what = ESCAPES.get(label(run, "learner"), ("", ""))
    if has(run, escape):
        finding = unless_exceeded(finding, run[escape], rounding, what)
    reason = _broken_assumption(run)
    return withheld(finding, reason) if reason else finding


def _broken_assumption(run: xr.Dataset) -> str | None:
    learner, is_small = label(run, "learner"), run["lipschitz"] < run["plant_lipschitz"]
    is_broken = {
        "L is below the plant's constant": learner == "interpolation" and is_small,
        "the drift is not 0 along the reference": learner == "no_learning",
        "the error dynamics do not contract": run["contraction"] >= 1,
        "the state leaves the plant's region": run["largest_state"].max() > run["region"],
        "the control passes control_limit": run["largest_control"].max() > run["control_limit"],
    }
    return next((reason for reason, holds in is_broken.items() if holds), None)


def _facts_of(case: xr.Dataset) -> dict[str, object]:
    last = case["tracking_error"].sel(n=label(case, "steps")).mean("replicate")
    run = case.sel(learner="interpolation")
    known: dict[str, object] = {
        "last_error": {learner: float(last.sel(learner=learner)) for learner in _learners(case)},
    }
    if has(run, "least_density"):
        known["least_density"] = float(run["least_density"].min())
    if has(case, "lacki_constant"):
        known["lacki_constant"] = float(case["lacki_constant"].mean())
    if has(case, "trial_error"):
        errors = recorded(case["trial_error"].isel(step=-1))
        known["trials"] = {
            "step": int(errors["step"]),
            "largest": float(errors.max()),
            **dict(zip(["measured", "ci_low", "ci_high"], mean(errors)[:3], strict=True)),
        }
    return known


def _learners(case: xr.Dataset) -> list[str]:
    return list(recorded(case["tracking_error"])["learner"].values.astype(str))
