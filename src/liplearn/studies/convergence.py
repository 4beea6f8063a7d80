"""What the studies of regression ask of a converging error, besides its slope."""

from collections.abc import Iterator
from dataclasses import replace

import xarray as xr

from liplearn.analysis.verdicts import Claim, Finding, Judge
from liplearn.studies.datasets import has, label


def floor_of(case: xr.Dataset, error: str) -> float:
    """The level at which this error is predicted to stop, or 0."""
    return float(case[f"{error}_floor"]) if has(case, f"{error}_floor") else 0.0


def unless_it_stops(finding: Finding, case: xr.Dataset, error: str, judge: Judge) -> Finding:
    """Before it reaches a low floor, an error falls as if it had none."""
    if has(case, "crossing"):
        finding = judge.unless_crossed(finding, case["crossing"])
    if has(case, f"{error}_floor"):
        return finding.unless_floored(floor_of(case, error))
    is_off = case.get("lipschitz_factor", 1) < 1 or case.get("allowance_factor", 1) != 1
    if is_off and finding.verdict == "supported":
        return replace(finding, verdict="inconclusive", note="L or λ is off, so it should stop")
    return finding


def floor_claims(
    case: xr.Dataset, judge: Judge, error: str = "sup_error", quantity: str = "sup error"
) -> Iterator[Claim]:
    """The broken assumption is this claim's own assumption, so it is a test."""
    if level := floor_of(case, error):
        finding = judge.stops_at(case[error], level)
        yield Claim("Error floor", label(case, "case"), "test", quantity, finding)
