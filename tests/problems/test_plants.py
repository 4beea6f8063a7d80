import numpy as np
import pytest

from liplearn.problems.plants import Contraction, Pendulum, PlantChoice, WingRock

PLANTS = {name: factory() for name, factory in PlantChoice.BUILT_IN.items()}
PLANTS |= {"offset": Contraction(0.9, 0.25), "stiff": WingRock(k1=3, k2=2)}


@pytest.mark.parametrize("name", PLANTS)
def test_a_plant_follows_the_contract(name):
    plant, rng = PLANTS[name], np.random.default_rng(0)
    reach = min(plant.region, 10)
    state = rng.uniform(-reach, reach, (len(plant.start), 40, 50))
    estimate, *positions = rng.normal(size=(5, plant.outputs, 40, 50))
    drift, no_mismatch = plant.drift(state), np.zeros_like(estimate)
    assert drift.shape == estimate.shape

    nudge = rng.normal(scale=1e-6, size=state.shape)
    slopes = abs(plant.drift(state + nudge) - drift) / np.linalg.norm(nudge, axis=0)
    assert 0.8 * plant.lipschitz < slopes.max() <= plant.lipschitz * (1 + 1e-6)

    def next_state(runs):
        reference, feedforward = plant.plan(*(position[runs] for position in positions[:3]))
        control = plant.control(state[runs], reference, feedforward, estimate[runs])
        return plant.advance(state[runs], plant.drift(state[runs]), control)

    one_run = np.s_[:, 3:4, 7:8]
    np.testing.assert_array_equal(next_state(one_run), next_state(...)[one_run])

    error = plant.plan(*positions[:3])[0] - state
    following = plant.plan(*positions[1:])[0] - next_state(...)
    keeps_its_promise = np.allclose(following, plant.next_error(error, drift - estimate), atol=1e-9)
    assert keeps_its_promise == (name != "pendulum_as_printed")

    fixed = plant.fixed_point()[:, None]
    np.testing.assert_allclose(plant.next_error(fixed, no_mismatch[:, 0, :1]), fixed, atol=1e-14)
    if plant.is_linear:
        matrix = plant.next_error(np.eye(len(state)), no_mismatch[:, 0, : len(state)])
        assert abs(np.linalg.eigvals(matrix)).max() == pytest.approx(plant.contraction)
    else:
        moved = plant.next_error(state + nudge, no_mismatch) - plant.next_error(state, no_mismatch)
        factors = abs(moved).sum(axis=0) / abs(nudge).sum(axis=0)
        assert factors.max() == pytest.approx(plant.contraction, rel=0.02)


def test_the_pendulum_has_the_papers_matrix_which_contracts_only_eventually():
    plant = Pendulum()
    np.testing.assert_allclose(plant.matrix, [[1, 0.1], [-0.1, 0.9]])
    assert plant.contraction == pytest.approx(0.91**0.5)
    assert np.linalg.norm(plant.matrix, 2) > 1
