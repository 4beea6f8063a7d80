import math
from collections.abc import Iterator

import xarray as xr

from liplearn.analysis.regression import Estimate, maximum, mean, recorded
from liplearn.analysis.verdicts import Claim, Judge
from liplearn.studies.datasets import each_case, has, label

ASSUMPTIONS = "Loop assumptions"


def claims(results: xr.Dataset, judge: Judge) -> Iterator[Claim]:
    for name, case in each_case(results):
        for learner, role in _roles(case).items():
            errors = case["tracking_error"].sel(learner=learner)
            quantity = f"tracking error, {learner.replace('_', ' ')}"
            yield Claim(label(case, "theorem"), name, role, quantity, judge.vanishes(errors))
            if label(case, "regular_sampling"):
                finding = judge.rate(errors, label(case, "exponent"))
                # The rate is stated for a contraction, and not for a stable matrix.
                is_stated = role != "test" or label(case, "theorem") == "Theorem 19"
                yield Claim(
                    "Theorem 24", name, role if is_stated else "extension", quantity, finding
                )
    for name, case in each_case(results):
        if label(case, "role") != "control":
            yield from _assumptions(name, case, judge)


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


def _assumptions(name: str, case: xr.Dataset, judge: Judge) -> Iterator[Claim]:
    bounds = {
        "largest_control": label(case, "control_limit"),
        "recursion_residual": judge.margins.rounding,
    }
    if math.isfinite(label(case, "region")):
        bounds["largest_state"] = label(case, "region")
    for check, bound in bounds.items():
        finding = judge.at_most(_peak(case, check), bound)
        yield Claim(ASSUMPTIONS, name, label(case, "role"), check.replace("_", " "), finding)


def _facts_of(case: xr.Dataset) -> dict[str, object]:
    last = case["tracking_error"].sel(n=label(case, "steps")).mean("replicate")
    known: dict[str, object] = {
        "last_error": {learner: float(last.sel(learner=learner)) for learner in _learners(case)},
        "largest_control": _peak(case, "largest_control").value,
        "recursion_residual": _peak(case, "recursion_residual").value,
    }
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


def _peak(case: xr.Dataset, check: str) -> Estimate:
    """Over all trials and steps, under interpolation."""
    return maximum(case[check].sel(learner="interpolation"))
