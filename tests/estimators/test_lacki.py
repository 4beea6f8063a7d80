import pickle

import formulas
import numpy as np
import pytest
from scipy.spatial.distance import cdist

from liplearn import LACKI


@pytest.mark.parametrize("metric", [None, cdist])
def test_batch_and_online_constants_equal_the_all_pairs_formula(metric):
    rng = np.random.default_rng(0)
    X = rng.integers(40, size=(400, 2)) / 40
    y = np.sin(X * [6, 2]) + rng.uniform(-0.1, 0.3, X.shape)
    online = LACKI((-0.1, 0.25), alpha=0.8, kappa=1.5, metric=metric)
    for stop in range(1, len(X) + 1):
        online.partial_fit(X[stop - 1 : stop], y[stop - 1 : stop])
        if stop % 25 < 2:
            expected = [
                1.5 * formulas.lacki_constant(X[:stop], c, 0.35, alpha=0.8) for c in y[:stop].T
            ]
            np.testing.assert_allclose(online.lipschitz_, expected, rtol=1e-11)
    batch = pickle.loads(pickle.dumps(LACKI(**online.get_params()).fit(X, y)))
    np.testing.assert_allclose(batch.lipschitz_, online.lipschitz_, rtol=1e-13)
    envelopes = formulas.envelopes(X, y[:, 0], X + 0.01, batch.lipschitz_[0], alpha=0.8)
    np.testing.assert_allclose(batch.predict(X + 0.01)[:, 0], np.mean(envelopes, axis=0) - 0.075)


def test_rounding_never_lifts_the_constant_above_the_true_one():
    rng = np.random.default_rng(1)
    X = rng.random((20_000, 1))
    y = abs(X[:, 0] - 0.4) + rng.choice([-0.5, 0.5], len(X))
    assert 1 - 1e-9 < LACKI(0.5).fit(X, y).lipschitz_ <= 1


def test_pairs_at_distance_zero_are_left_out():
    assert LACKI(0).fit(np.zeros((5000, 2)), np.arange(5000)).lipschitz_ == 0


@pytest.mark.parametrize("parameters", [{"kappa": 0.5}, {"noise_bound": None}])
def test_an_impossible_parameter_is_named(parameters):
    with pytest.raises(ValueError, match=next(iter(parameters))):
        LACKI(0.1).set_params(**parameters).fit([[0]], [0])


def test_a_constant_that_overflows_gives_no_prediction():
    with pytest.raises(ValueError, match="overflow"):
        LACKI(0).fit([[0], [1e-320]], [0, 1]).predict([[0.5]])
