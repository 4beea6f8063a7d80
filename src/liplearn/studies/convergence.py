"""What the studies of regression ask of a converging error, besides its slope."""

from collections.abc import Iterator

import numpy as np
import xarray as xr

from liplearn.analysis.evidence import withheld
from liplearn.analysis.verdicts import Claim, Finding, Judge
from liplearn.studies.datasets import has, label


def floor_of(case: xr.Dataset, error: str) -> float:
    """The level at which this error is predicted to stop, or 0."""
    return float(case[f"{error}_floor"]) if has(case, f"{error}_floor") else 0.0


def unless_it_stops(finding: Finding, case: xr.Dataset, error: str, judge: Judge) -> Finding:
    """Before it reaches a low floor, an error falls as if it had none."""
    if has(case, "crossing"):
        finding = judge.unless_crossed(finding, case["crossing"])
    if level := floor_of(case, error):
        return withheld(finding, f"it should stop at {level:.3g}")
    reason = _broken_assumption(case)
    return withheld(finding, reason) if reason else finding


def _broken_assumption(case: xr.Dataset) -> str | None:
    """These count even where no floor is known, or none was found."""
    is_cones = case.get("estimator", "interpolation") == "interpolation"
    is_broken = {
        # The constant of `flat` is only nominal.
        "L is below L*": case.get("lipschitz_factor", 1) < 1 and case["target"] != "flat",
        "λ is not the width of the noise": case.get("allowance_factor", 1) != 1,
        "the noise is unbounded": is_cones and case["eta"] == np.inf,
        "the inputs leave a hole": not case.get("dense", True),
    }
    return next((reason for reason, holds in is_broken.items() if holds), None)


def floor_claims(
    case: xr.Dataset, judge: Judge, error: str = "sup_error", quantity: str = "sup error"
) -> Iterator[Claim]:
    """The broken assumption is this claim's own assumption, so it is a test."""
    if level := floor_of(case, error):
        rises_late = bool(case.get("allowance_factor", 1) < 1)
        finding = judge.stops_at(case[error], level, rises_late)
        yield Claim("Error floor", label(case, "case"), "test", quantity, finding)
