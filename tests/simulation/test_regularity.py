import numpy as np
import pytest

from liplearn.simulation.regularity import Regularity, cells_per_axis, regularity

STEPS = 90_000
UNIFORM = np.random.default_rng(0).random((STEPS, 2))


def test_the_least_density_is_that_of_the_law():
    tilted = np.sqrt(0.25 + 2 * UNIFORM[:, :1]) - 0.5  # its density rises from ½ to 3/2
    assert regularity(tilted[:10_000]) == pytest.approx((0, 0.5), abs=0.25)
    assert regularity(UNIFORM) == pytest.approx((0, 1), abs=0.4)


IRREGULAR = {
    "blurred": UNIFORM + np.random.default_rng(1).normal(scale=0.03, size=UNIFORM.shape),
    "hole": UNIFORM[abs(UNIFORM - 0.5).max(axis=1) > 0.08],
    "sweep": np.arange(STEPS)[:, None] * np.sqrt([2, 3]) % 1,  # uniform, but not given the past
    "still": np.ones((STEPS, 2)),
}


@pytest.mark.parametrize("name", IRREGULAR)
def test_irregular_inputs_miss_cells(name):
    missed, least_density = regularity(IRREGULAR[name])
    assert missed > 0
    assert least_density == 0


def test_a_diverged_run_misses_every_cell():
    assert regularity(np.full((STEPS, 2), np.inf)) == Regularity(1, 0)


def test_few_steps_or_many_features_cannot_tell():
    assert [cells_per_axis(*size) for size in [(STEPS, 2), (9000, 2), (STEPS, 4)]] == [30, 0, 0]
