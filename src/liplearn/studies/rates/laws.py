"""A case's errors beside what the limit laws predict for them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import xarray as xr

from liplearn.analysis.regression import Estimate, recorded, resampled_means, upper_half
from liplearn.arrays import Floats
from liplearn.studies.datasets import each_case, has, label
from liplearn.theory.gaps import GapLaw, mean_error
from liplearn.theory.suprema import sup_gap

POINT_GAP, POINT_ERROR, SUP_GAP = "gap at a point", "error at a point", "sup gap"
LEVELS = np.linspace(0, 1, 21)


class Comparison(NamedTuple):
    measured: xr.DataArray
    predicted: Floats

    @property
    def ratios(self) -> xr.DataArray:
        return self.measured / self.predicted


def cases_with_a_law(results: xr.Dataset) -> Iterator[tuple[str, xr.Dataset]]:
    return ((name, case) for name, case in each_case(results) if has(case, "upper_gap"))


def comparisons(case: xr.Dataset) -> dict[str, Comparison]:
    """Gaps are averaged over the two bounds."""
    upper, lower = _laws(case)
    gaps = recorded(case["upper_gap"] + case["lower_gap"]) / 2
    n = gaps["n"].values.astype(float)
    found = {
        POINT_GAP: Comparison(gaps, (upper.mean(n) + lower.mean(n)) / 2),
        POINT_ERROR: Comparison(recorded(case["point_error"]), mean_error(upper, lower, n)),
    }
    means = [[it.mean for size in n if (it := sup_gap(law, size))] for law in (upper, lower)]
    if means[0]:
        suprema = recorded(case["upper_error"] + case["lower_error"]) / 2
        found[SUP_GAP] = Comparison(suprema, np.mean(means, axis=0))
    return found


def point_ranks(case: xr.Dataset) -> Floats:
    """The law's cdf at the gaps of the largest n, which is uniform if the law holds."""
    return _laws(case)[0].cdf(recorded(case["last_gaps"]).values, np.array(float(case["max_n"])))


def sup_ranks(case: xr.Dataset) -> Floats | None:
    """Likewise for the sup gaps of both bounds, over the upper half of log n."""
    ranks = [
        np.interp(gaps, *predicted)
        for law, error in zip(_laws(case), ["upper_error", "lower_error"], strict=True)
        if has(case, error)
        for gaps in upper_half(case[error]).T
        if (predicted := sup_gap(law, float(gaps["n"])))
    ]
    return np.transpose(ranks) if ranks else None


def shares_below(ranks: Floats) -> Floats:
    """Each replicate's share of ranks up to each of `LEVELS`."""
    return np.asarray((ranks[..., None] <= LEVELS).mean(axis=1))


def distance_from_uniform(ranks: Floats) -> Estimate:
    """Kolmogorov's, with whole replicates resampled, since neighbouring points are dependent."""
    return Estimate.from_resamples(abs(resampled_means(shares_below(ranks)) - LEVELS).max(axis=1))


def _laws(case: xr.Dataset) -> list[GapLaw]:
    """Of the upper and the lower bound."""
    best = label(case, "best_lipschitz")
    d, p, alpha, eta = (label(case, key) for key in ["d", "p", "alpha", "eta"])
    lipschitz = label(case, "lipschitz_factor") * best
    slope = best if label(case, "target") == "plane" else 0.0
    return [
        GapLaw(d, p, alpha, eta, lipschitz, label(case, tail), slope, label(case, "periodic"))
        for tail in ["low_tail", "high_tail"]
    ]
