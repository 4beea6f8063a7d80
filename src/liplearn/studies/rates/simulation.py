from collections.abc import Sequence

import numpy as np
import xarray as xr

from liplearn.simulation.supremum import Error
from liplearn.studies.datasets import sample_sizes, variable
from liplearn.studies.rates.settings import Case

OF_BOUNDS = {
    "upper_error": (Error.UPPER, "sup error of the upper bound"),
    "lower_error": (Error.LOWER, "sup error of the lower bound"),
    "crossing": (Error.CROSSING, "largest excess of the lower over the upper bound seen"),
}


def simulate(case: Case, seeds: Sequence[np.random.SeedSequence]) -> xr.Dataset:
    sizes = case.sizes()
    measured = [Error.PREDICTION, *([Error.UPPER, Error.LOWER] if case.bounds else [])]
    errors = np.empty((len(Error), len(seeds), len(sizes)))
    counts = np.empty((2, len(seeds), len(sizes)))
    for replicate, seed in enumerate(seeds):
        sampler = case.sampler(seed)
        for column, attained in enumerate(sampler.record(sizes, measured)):
            errors[:, replicate, column] = attained
            counts[:, replicate, column] = sampler.drawn, len(sampler.envelopes)

    variables = {
        "sup_error": variable(
            "replicate n", errors[Error.PREDICTION], "sup error of the prediction"
        ),
        "drawn": variable("replicate n", counts[0], "samples actually drawn"),
        "kept": variable("replicate n", counts[1], "samples on an envelope"),
    }
    if case.bounds:
        for name, (error, long_name) in OF_BOUNDS.items():
            variables[name] = variable("replicate n", errors[error], long_name)
    return xr.Dataset(variables, sample_sizes(sizes))
