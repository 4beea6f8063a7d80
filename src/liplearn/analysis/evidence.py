"""What a slope cannot see: an error can fall through a whole run, and stop just after it."""

from dataclasses import replace

import xarray as xr

from liplearn.analysis.regression import recorded
from liplearn.analysis.verdicts import Finding


def unless_exceeded(finding: Finding, peaks: xr.DataArray, limit: float, what: str) -> Finding:
    """`peaks` has one value a run, which a sound run keeps within `limit`."""
    exceeds = recorded(peaks).values > limit
    if not exceeds.any() or (finding.verdict == "contradicted" and finding.note):
        return finding
    return finding.contradicted(f"{what} in {exceeds.sum()} of {len(exceeds)} runs")


def withheld(finding: Finding, because: str) -> Finding:
    """A case that is known to break an assumption can contradict a claim, but not support it."""
    if finding.verdict != "supported":
        return finding
    return replace(finding, verdict="inconclusive", note=because)
