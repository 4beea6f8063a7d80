from collections.abc import Sequence

import numpy as np
import xarray as xr

from liplearn.simulation.supremum import Error, crossing
from liplearn.studies.consistency.settings import Case
from liplearn.studies.datasets import sample_sizes, variable
from liplearn.studies.floors import floor_variables

EXAMPLE_SIZES = [30, 300, 3000]
EXAMPLE_POINTS = 64**2


def simulate(case: Case, seeds: Sequence[np.random.SeedSequence]) -> xr.Dataset:
    sizes = case.sizes()
    errors, crossings = np.empty((2, len(seeds), len(sizes)))
    for replicate, sampler in enumerate(map(case.sampler, seeds)):
        for column, attained in enumerate(sampler.record(sizes, [Error.PREDICTION])):
            errors[replicate, column] = attained[Error.PREDICTION]
            crossings[replicate, column] = crossing(sampler.envelopes)
    variables = {
        "sup_error": variable("replicate n", errors, "sup error of the prediction"),
        "crossing": variable(
            "replicate n", crossings, "largest excess of the lower over the upper bound"
        ),
    }
    floors = floor_variables(case.problem(), case.lipschitz_factor)
    batch = xr.Dataset(variables | floors, sample_sizes(sizes))
    return batch.merge(_example(case, seeds[0])) if case.example else batch


def _example(case: Case, seed: np.random.SeedSequence) -> xr.Dataset:
    sampler = case.sampler(seed)
    problem = sampler.problem
    X, y = problem.draw(EXAMPLE_SIZES[-1])
    points = problem.space.grid(EXAMPLE_POINTS)
    shown = (sampler.envelopes.with_samples(X[:size], y[:size]) for size in EXAMPLE_SIZES)
    lower, upper = np.stack([envelopes.bounds(points) for envelopes in shown], axis=1)[..., 0]
    return xr.Dataset(
        {
            "sample_x": variable("sample axis", X, "inputs of the example"),
            "sample_y": variable("sample", y[:, 0], "outputs of the example"),
            "point_x": variable("point axis", points, "where the example is evaluated"),
            "truth": variable("point", problem.target(points), "the target"),
            "upper": variable("shown point", upper, "upper bound"),
            "lower": variable("shown point", lower, "lower bound"),
        },
        {
            "shown": variable("shown", EXAMPLE_SIZES, "sample size of the example"),
            "axis": variable("axis", range(case.d), "coordinate"),
        },
    )
