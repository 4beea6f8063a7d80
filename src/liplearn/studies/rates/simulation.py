from collections.abc import Iterator, Sequence

import numpy as np
import xarray as xr

from liplearn.arrays import Floats
from liplearn.simulation.sampling import Sampler
from liplearn.simulation.supremum import Error, crossing
from liplearn.studies.datasets import sample_sizes, variable
from liplearn.studies.floors import floor_variables
from liplearn.studies.rates.settings import Case

INTERIOR_POINTS, MARGIN = 1000, 0.25
KEPT_POINTS = slice(None, None, 7)
MEANINGS = {
    "sup_error": "sup error of the prediction",
    "upper_error": "sup error of the upper bound",
    "lower_error": "sup error of the lower bound",
    "crossing": "largest excess of the lower over the upper bound",
    "drawn": "samples actually drawn",
    "kept": "samples on an envelope",
    "upper_gap": "upper bound minus target, averaged over interior points",
    "lower_gap": "target minus lower bound, averaged over interior points",
    "point_error": "absolute error of the prediction, averaged over interior points",
}


def simulate(case: Case, seeds: Sequence[np.random.SeedSequence]) -> xr.Dataset:
    runs, last_gaps = [], []
    for seed in seeds:
        sampler = case.sampler(seed, case.slack)
        runs.append(list(_run(case, sampler)))
        last_gaps.append(_interior_gaps(sampler)[0, KEPT_POINTS])
    variables = {
        name: variable("replicate n", [[row[name] for row in run] for run in runs], MEANINGS[name])
        for name in runs[0][0]
    }
    if case.has_limit_law:
        meaning = "upper bound minus target at some interior points, at the largest n"
        variables["last_gaps"] = variable("replicate point", last_gaps, meaning)
    floors = floor_variables(case.problem(), case.lipschitz_factor, case.slack)
    points = {"point": variable("point", range(len(last_gaps[0])), "number of the point")}
    return xr.Dataset(variables | floors, sample_sizes(case.sizes()) | points)


def _run(case: Case, sampler: Sampler) -> Iterator[dict[str, float]]:
    measured = {"sup_error": Error.PREDICTION}
    if case.bounds or case.slack or (case.has_limit_law and case.target.name == "flat"):
        measured |= {"upper_error": Error.UPPER, "lower_error": Error.LOWER}
    has_limit_law = case.has_limit_law
    for attained in sampler.record(case.sizes(), list(measured.values())):
        row = {name: attained[error] for name, error in measured.items()}
        if has_limit_law:
            upper, lower = _interior_gaps(sampler)
            row |= {"upper_gap": upper.mean(), "lower_gap": lower.mean()}
            row["point_error"] = abs(upper - lower).mean() / 2
        counts = {"drawn": float(sampler.drawn), "kept": float(len(sampler.envelopes))}
        yield row | counts | {"crossing": crossing(sampler.envelopes)}


def _interior_gaps(sampler: Sampler) -> Floats:
    """One point scatters widely, so many are pooled."""
    points = MARGIN + (1 - 2 * MARGIN) * sampler.problem.space.grid(INTERIOR_POINTS)
    (lower, upper), truth = sampler.envelopes.bounds(points), sampler.problem.target(points)
    return np.array([upper[:, 0] - truth, truth - lower[:, 0]])
