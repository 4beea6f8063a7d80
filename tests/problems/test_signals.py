import numpy as np
import pytest

from liplearn.problems.signals import SignalChoice, StepResponse


@pytest.mark.parametrize("factory", SignalChoice.BUILT_IN.values())
def test_a_signal_follows_the_contract(factory):
    signal, steps = factory(), 10 ** np.arange(8).reshape(-1, 1, 1)
    chances = np.random.default_rng(0).random((2, 8, 3, 5))
    first, second = (np.broadcast_to(signal(steps, chance), chance.shape) for chance in chances)
    assert abs(first).max() < 2
    assert signal.is_random == (first != second).any()


def test_the_step_response_is_that_of_the_reference_model():
    position, velocity, expected = 0.0, 0.0, []
    for _ in range(400):
        expected.append(position)
        acceleration = 2 - position - 2 * 0.3 * velocity
        position, velocity = position + 0.05 * velocity, velocity + 0.05 * acceleration
    response = StepResponse(2, 0.05, 0.3)(np.arange(400)[:, None, None], np.empty((400, 1, 1)))
    np.testing.assert_allclose(response.ravel(), expected, atol=1e-12)
