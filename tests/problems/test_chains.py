from itertools import product

import numpy as np
import pytest
from scipy.stats import binom

from liplearn.problems.chains import Chain, total_variation
from liplearn.problems.processes import Step, Sticky


@pytest.mark.parametrize("lag", [1, 7, 40])
def test_the_step_process_mixes_exponentially(lag):
    assert Chain(Step().transition_matrix()).mixing_coefficient(lag) == pytest.approx(
        0.75 * 0.9**lag
    )


@pytest.mark.parametrize("lag", [40, 80])
def test_the_sticky_process_mixes_algebraically(lag):
    chain = Chain(Sticky().transition_matrix())
    assert chain.mixing_coefficient(lag) == pytest.approx(2 / lag, rel=0.15)
    np.testing.assert_allclose(chain.stationary, 1 / Sticky.CELLS)


def test_the_law_of_visits_is_the_sum_over_all_paths():
    transitions = np.random.default_rng(0).dirichlet(np.ones(4), 4)
    start = np.linalg.matrix_power(transitions, 200)[0]
    paths = np.array(list(product(range(4), repeat=6)))
    weights = start[paths[:, 0]] * transitions[paths[:, :-1], paths[:, 1:]].prod(axis=1)
    expected = np.bincount((paths[:, [0, 1, 4, 5]] == 0).sum(axis=1), weights)
    np.testing.assert_allclose(Chain(transitions).visits(2, blocks=2), expected)


def test_independent_blocks_of_one_step_are_binomial():
    law = Chain(Step().transition_matrix()).independent_visits(1, blocks=8)
    np.testing.assert_allclose(law, binom.pmf(range(9), 8, 0.25))


@pytest.mark.parametrize("process", [Step(), Sticky()], ids=["step", "sticky"])
def test_the_chain_agrees_with_the_sampled_process(process):
    paths = process.sample(20_000, 25, np.random.default_rng(0))[:, :, 0]
    visits = (paths[:, np.arange(25) % 10 < 5] < 0.25).sum(axis=1)
    frequencies = np.bincount(visits, minlength=16) / len(visits)
    assert total_variation(Chain(process.transition_matrix()).visits(5, 3), frequencies) < 0.015
