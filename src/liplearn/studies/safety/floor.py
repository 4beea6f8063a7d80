"""The error that noisy inputs leave in the prediction of a V, however many samples there are."""

from collections.abc import Iterator

import numpy as np

from liplearn.arrays import Floats
from liplearn.estimators.interpolator import LipschitzInterpolator
from liplearn.studies.safety.settings import Case

NOISE_SHARE = 0.2  # the outputs' noise bound, over L*σ
GRID = np.linspace(0, 1, 2001)
"""It holds the V's tip, and the ends of its longest arms."""


def target(case: Case, x: Floats) -> Floats:
    return np.asarray(case.lipschitz * np.minimum(abs(x - 0.5), case.arm))


def predictions(case: Case, sizes: list[int], seed: np.random.SeedSequence) -> Iterator[Floats]:
    """On `GRID`, as the sample grows to each size."""
    rng, noise_bound = np.random.default_rng(seed), NOISE_SHARE * case.lipschitz * case.sigma
    model = LipschitzInterpolator(case.lipschitz, noise_bound, input_noise_bound=case.sigma)
    for count in np.diff(sizes, prepend=0):
        x, input_noise, noise = rng.uniform([0, -1, -1], 1, (count, 3)).T
        measured = x + case.sigma * input_noise
        model.partial_fit(measured[:, None], target(case, x) + noise_bound * noise)
        yield model.predict(GRID[:, None])
