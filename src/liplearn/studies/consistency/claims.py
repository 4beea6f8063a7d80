from collections.abc import Iterator

import xarray as xr

from liplearn.analysis.regression import recorded
from liplearn.analysis.verdicts import Claim, Judge
from liplearn.studies.convergence import floor_claims, unless_it_stops
from liplearn.studies.datasets import each_case, label


def claims(results: xr.Dataset, judge: Judge) -> Iterator[Claim]:
    # On the mean, because the probabilities reach 0 and then have no slope. By Markov's
    # inequality, a mean that tends to 0 takes them all with it.
    for name, case in each_case(results):
        finding = unless_it_stops(judge.vanishes(case["sup_error"]), case, "sup_error", judge)
        yield Claim("Theorem 4", name, label(case, "role"), "sup error", finding)
    for _, case in each_case(results):
        yield from floor_claims(case, judge)


def facts(results: xr.Dataset) -> dict[str, object]:
    last = {name: recorded(case["sup_error"])[:, -1] for name, case in each_case(results)}
    return {"last_error": {name: float(errors.mean()) for name, errors in last.items()}}
