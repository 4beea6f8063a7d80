"""Lemma 3 through the Wasserstein distance, and Lemma 1 from exact laws."""

from collections.abc import Sequence

import numpy as np
import xarray as xr
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from liplearn.arrays import Floats
from liplearn.estimators.strategy import windows_of
from liplearn.problems.chains import Chain, total_variation
from liplearn.problems.processes import Process, Step
from liplearn.studies.datasets import sample_sizes, variable
from liplearn.studies.universality.settings import BLOCKS, Case

SIZES = [2**power for power in range(3, 13)]
LARGEST_ASSIGNMENT = 2**10
LONGEST_BLOCK = 2**7
SAMPLINGS = ["independent", "consecutive", "blocks"]

BLOCK_LENGTHS = [5, 11, 21, 41, 81]
DEVIATIONS = np.linspace(0.005, 0.5, 100)  # the values of ε at which Lemma 1 is checked
OF_BLOCKS = {
    "beta": "mixing coefficient β(a)",
    "variation": "total variation between the visits in true and in independent blocks",
    "variation_bound": "Yu's bound on it, (μ − 1)·β(a + 1)",
    "exponential_bound": "that bound with the coefficients of the step process",
    "tail_ratio": "left side of Lemma 1 over its right side, at the worst ε",
}


def measure(case: Case, streams: Sequence[np.random.Generator]) -> xr.Dataset:
    process = case.make_process()
    distances = [_distances(process, rng) for rng in streams]
    long_name = "Wasserstein distance between two samples of n points"
    results = xr.Dataset(
        {"wasserstein": variable("replicate sampling n", distances, long_name)},
        sample_sizes(SIZES) | {"sampling": variable("sampling", SAMPLINGS, "what the points are")},
    )
    if (transitions := process.transition_matrix()) is not None:
        results.coords["block"] = variable("block", BLOCK_LENGTHS, "length a of a block")
        exact = [_blocking(Chain(transitions), length) for length in BLOCK_LENGTHS]
        for name, long_name in OF_BLOCKS.items():
            values = [[row[name] for row in exact]] * len(streams)
            results[name] = variable("replicate block", values, long_name)
    return results


def wasserstein(sample: Floats, other: Floats) -> float:
    """W₁ between two samples of one size.

    Its mean lies between once and twice that from a sample to the true law, so it has that rate.
    """
    if sample.shape[1] == 1:
        return float(np.abs(np.sort(sample, axis=0) - np.sort(other, axis=0)).mean())
    costs = cdist(sample, other)
    return float(costs[linear_sum_assignment(costs)].mean())


def _distances(process: Process, rng: np.random.Generator) -> Floats:
    window = process.window
    most = SIZES[-1] if process.inputs == 1 else LARGEST_ASSIGNMENT
    independent = process.sample(2 * most, window, rng).reshape(2, most, -1)
    consecutive = windows_of(process.sample(2, most + window - 1, rng), window)
    blocks = process.sample(2 * LONGEST_BLOCK, LONGEST_BLOCK, rng)
    blocks = blocks.reshape(2, LONGEST_BLOCK, LONGEST_BLOCK, -1)
    distances = np.full((len(SAMPLINGS), len(SIZES)), np.nan)
    for column, n in enumerate(SIZES):
        if n <= most:
            distances[:2, column] = [
                wasserstein(*pair[:, :n]) for pair in (independent, consecutive)
            ]
        if n <= LONGEST_BLOCK:
            # The proof's n blocks of length n, scaled so that a block's mean is 1-Lipschitz.
            distances[2, column] = wasserstein(*blocks[:, :n, :n].reshape(2, n, -1) / np.sqrt(n))
    return distances


def _blocking(chain: Chain, length: int) -> dict[str, float]:
    beta, independent = chain.mixing_coefficient(length), chain.independent_visits(length, BLOCKS)
    whole_path = chain.visits(2 * BLOCKS * length)
    exponential = Chain(Step().transition_matrix())
    return {
        "beta": beta,
        "variation": float(total_variation(chain.visits(length, BLOCKS), independent)),
        "variation_bound": (BLOCKS - 1) * chain.mixing_coefficient(length + 1),
        "exponential_bound": (BLOCKS - 1) * exponential.mixing_coefficient(length + 1),
        "tail_ratio": np.max(_tails(whole_path) / (2 * _tails(independent) + 2 * BLOCKS * beta)),
    }


def _tails(visits: Floats) -> Floats:
    """For each ε, the probability that the share of visits is more than ε from its mean."""
    shares = np.linspace(0, 1, len(visits))
    return np.asarray((np.abs(shares - shares @ visits) > DEVIATIONS[:, None]) @ visits)
