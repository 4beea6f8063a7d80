from collections.abc import Iterator, Sequence

import numpy as np
import xarray as xr

from liplearn.arrays import Floats
from liplearn.problems.contenders import Estimator, Smoother
from liplearn.problems.targets import Cone
from liplearn.studies.comparison.settings import Case
from liplearn.studies.datasets import sample_sizes, variable

# Multiples of n^(-1/3), which is the order of the best bandwidth for a target with a kink.
BANDWIDTHS = 2 ** (np.arange(-5, 5) / 2)
# The grid is refined with n, so that it resolves the peaks of the error at every size.
POINTS_PER_ROOT_N = 48


def simulate(case: Case, seeds: Sequence[np.random.SeedSequence]) -> xr.Dataset:
    errors = np.array([list(_run(case, seed)) for seed in seeds])
    bandwidths = BANDWIDTHS if errors.shape[2] > 1 else [1.0]
    dimensions = "replicate n bandwidth"
    meanings = {
        "sup_error": "largest error on the grid",
        "l2_error": "root mean square error on the grid",
        "tip_error": "error at the tip of the cone",
    }
    return xr.Dataset(
        {
            name: variable(dimensions, values, meanings[name])
            for name, values in zip(meanings, np.moveaxis(errors, -1, 0), strict=False)
        },
        sample_sizes(case.sizes())
        | {"bandwidth": variable("bandwidth", bandwidths, "bandwidth / n^(-1/3); 1 if none")},
    )


def _run(case: Case, seed: np.random.SeedSequence) -> Iterator[list[list[float]]]:
    problem = case.problem(seed)
    X, y = problem.draw(case.max_n)
    X.flags.writeable = y.flags.writeable = False
    for size in case.sizes():
        estimator = case.new_estimator(problem, random_state=int(seed.generate_state(1)[0]))
        estimator.fit(X[:size], y[:size, 0])
        grid = problem.grid(round(POINTS_PER_ROOT_N * size**0.5))
        points = np.vstack([grid, problem.target.tip]) if isinstance(problem.target, Cone) else grid
        truth = problem.target(points)
        errors = (
            np.split(abs(values - truth), [len(grid)])
            for values in _predictions(estimator, points, size)
        )
        yield [[error.max(), np.sqrt(np.mean(error**2)), *at_tip] for error, at_tip in errors]


def _predictions(estimator: Estimator, points: Floats, size: int) -> Iterator[Floats]:
    if isinstance(estimator, Smoother):
        for estimator.bandwidth in BANDWIDTHS * size ** (-1 / 3):
            yield estimator.predict(points)
    else:
        values = np.reshape(estimator.predict(points), len(points))
        yield np.where(np.isnan(values), np.inf, values)  # NaN would pass for "not recorded"
