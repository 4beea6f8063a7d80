import numpy as np
import pytest

from liplearn.problems.systems import Saturating, SystemChoice

SYSTEMS = {name: factory() for name, factory in SystemChoice.BUILT_IN.items()}
SYSTEMS["wide"] = Saturating(lags=9, input_lags=2, outputs=3)
RUNS = 2000


@pytest.mark.parametrize("system", SYSTEMS.values(), ids=SYSTEMS)
def test_a_system_follows_the_contract(system):
    rng = np.random.default_rng(0)
    scales = 10 ** rng.uniform(-2, 1, RUNS)
    past = scales * rng.normal(size=(system.lags, system.outputs, RUNS))
    inputs = scales * rng.normal(size=(system.input_lags + 1, system.inputs, RUNS))
    values = system(past, inputs)
    assert values.shape == (system.outputs, RUNS)
    assert system.features * RUNS == past.size + inputs.size
    assert abs(system(1e9 * past, 1e9 * inputs)).max() <= 1
    for run in range(20):
        np.testing.assert_array_equal(
            system(past[..., [run]], inputs[..., [run]]), values[:, [run]]
        )

    step = 1e-7
    nudges = [(step, step), (step, -step)]
    nudges.append([rng.choice([-step, step], part.shape) for part in (past, inputs)])
    steepest = max(abs(system(past + a, inputs + b) - values).max() for a, b in nudges) / step
    assert steepest == pytest.approx(system.lipschitz, rel=1e-3)


def test_an_input_within_one_saturates_the_system_from_any_past():
    past = np.linspace(-1, 1, 101).reshape(1, 1, -1)
    for sign in [-1, 1]:
        assert (Saturating()(past, np.full_like(past, 0.91 * sign)) == 0.5 * sign).all()
