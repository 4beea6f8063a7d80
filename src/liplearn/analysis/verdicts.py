"""The rules that turn measurements into verdicts.

A simulation cannot prove a limit. It can agree with one, and it must be able to disagree.
"""

from dataclasses import asdict, dataclass, replace
from typing import Literal

import numpy as np
import xarray as xr

from liplearn.analysis.margins import Margins
from liplearn.analysis.regression import (
    Estimate,
    interval,
    mean,
    recorded,
    resampled_means,
    slope,
    upper_half,
)

type Verdict = Literal["supported", "contradicted", "inconclusive"]


@dataclass(frozen=True)
class Finding:
    rule: Literal["rate", "vanishes", "equals", "at most"]
    predicted: float
    measured: float
    ci_low: float
    ci_high: float
    standard_error: float
    replicates: int
    verdict: Verdict
    note: str = ""

    def contradicted(self, because: str) -> Finding:
        return replace(self, verdict="contradicted", note=because)


@dataclass(frozen=True)
class Claim:
    """A row of `results/claims.csv`."""

    claim: str
    case: str
    role: str
    quantity: str
    finding: Finding

    def row(self) -> dict[str, object]:
        columns = asdict(self)
        finding = columns.pop("finding")
        return {**columns, **finding}


@dataclass(frozen=True)
class Judge:
    """`errors` has the dimension `replicate`, and one of sizes. A diverged run is infinite."""

    margins: Margins

    def rate(
        self, errors: xr.DataArray, exponent: float, moment: float = 1, with_logarithm: bool = True
    ) -> Finding:
        """The error falls at least like (log n / n) ** exponent, or (1 / n) ** exponent."""
        margin = self.margins.rate
        finding = self._decay("rate", errors, exponent, exponent - margin, moment, with_logarithm)
        sharp = exponent - margin <= finding.ci_low <= finding.ci_high <= exponent + margin
        return replace(finding, note="sharp") if sharp and not finding.note else finding

    def vanishes(self, errors: xr.DataArray, moment: float = 1) -> Finding:
        """The error tends to 0."""
        least = self.margins.decay
        return self._decay("vanishes", errors, least, least, moment, with_logarithm=False)

    def unless_crossed(self, finding: Finding, crossing: xr.DataArray) -> Finding:
        """`crossing` is how far the lower bound exceeded the upper, which refutes the constants."""
        crossing = recorded(crossing)
        runs = sum(bool((run > self.margins.rounding).any()) for run in crossing.values)
        note = f"the bounds cross in {runs} of {len(crossing)} runs"
        return finding.contradicted(note) if runs else finding

    def stops_at(self, errors: xr.DataArray, level: float, rises_late: bool = False) -> Finding:
        """The mean error at the largest size has reached a predicted floor.

        An error that `rises_late` may fall for long before it turns, so a low one refutes nothing.
        """
        errors = recorded(errors)
        finding = self.equals(mean(errors[:, -1]), level, self.margins.floor)
        if rises_late and finding.ci_high < level and finding.verdict == "contradicted":
            return replace(finding, verdict="inconclusive", note="yet to rise to it")
        return self.unless_nearing(finding, errors)

    def unless_nearing(self, finding: Finding, values: xr.DataArray) -> Finding:
        """Values that may still be on their way to the predicted level do not contradict it."""
        level = finding.predicted
        short_of_it = np.sign(finding.measured - level) * (values - level)
        is_nearing = self.vanishes(short_of_it).verdict != "contradicted"
        if finding.verdict == "contradicted" and is_nearing:
            return replace(finding, verdict="inconclusive", note="still nearing it")
        return finding

    def follows(self, ratios: xr.DataArray, share: float) -> Finding:
        """Over the upper half of log n, the mean of measured over predicted is 1, to this share.

        Misses in opposite directions cancel in that mean, so no single size may clearly miss.
        """
        ratios = upper_half(ratios)
        finding = self.equals(mean(ratios.mean(ratios.dims[1:])), 1, share)
        sizes = ratios[ratios.dims[1]].values
        low, high, _ = interval(resampled_means(ratios.values), miss=0.05 / len(sizes))
        missed = sizes[(low > 1 + share) | (high < 1 - share)]
        return (
            finding.contradicted(f"it misses at n = {missed[-1]:.3g}") if len(missed) else finding
        )

    def equals(self, estimate: Estimate, value: float, share: float | None = None) -> Finding:
        """To within this share of the value, or else within the margin `equality`."""
        margin = (share or self.margins.equality) * abs(value)
        low, high = value - margin, value + margin
        verdict = _verdict(
            holds=low <= estimate.low and estimate.high <= high,
            fails=estimate.high < low or estimate.low > high,
        )
        return Finding("equals", value, *estimate, verdict, f"margin {margin:.3g}")

    def at_most(self, estimate: Estimate, bound: float) -> Finding:
        verdict = _verdict(holds=estimate.high <= bound, fails=estimate.low > bound)
        return Finding("at most", bound, *estimate, verdict)

    def _decay(
        self,
        rule: Literal["rate", "vanishes"],
        errors: xr.DataArray,
        predicted: float,
        threshold: float,
        moment: float,
        with_logarithm: bool,
    ) -> Finding:
        errors = recorded(errors)
        unknown = Estimate(np.nan, np.nan, np.nan, np.nan, len(errors))
        diverged = int((~np.isfinite(errors.values)).any(axis=1).sum())
        if diverged:
            note = f"{diverged} of {len(errors)} runs diverged"
            return Finding(rule, predicted, *unknown, "contradicted", note)
        estimate = slope(errors, with_logarithm, moment)
        if abs(errors.values[:, -1]).mean() <= self.margins.rounding**moment:
            return Finding(rule, predicted, *estimate, "supported", "reached rounding level")
        if (upper_half(errors).values.mean(axis=0) <= 0).any():
            note = "a mean error is not positive, so it has no logarithm"
            return Finding(rule, predicted, *unknown, "inconclusive", note)
        verdict = _verdict(holds=estimate.low > threshold, fails=estimate.high < threshold)
        return Finding(rule, predicted, *estimate, verdict)


def _verdict(holds: bool, fails: bool) -> Verdict:
    return "supported" if holds else "contradicted" if fails else "inconclusive"
