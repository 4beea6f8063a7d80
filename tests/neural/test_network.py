import math
import multiprocessing
import pickle
import subprocess
import sys

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.spatial.distance import pdist
from sklearn.utils.estimator_checks import parametrize_with_checks

from liplearn import LipschitzNetwork, LipschitzRegressor
from liplearn.estimators.losses import Loss
from liplearn.neural.layers import Parameters, forward, initial_parameters, layers, retracted
from liplearn.neural.units import stray_rows
from liplearn.problems.processes import Step

KINDS = [{"lipschitz": 3.0}, {"lipschitz": 3.0, "layers": "spectral"}, {"lipschitz": math.inf}]


@pytest.fixture(scope="module")
def jumps():
    """Data far steeper than any bound below, in units of their own."""
    X = np.random.default_rng(0).uniform(10, 14, (400, 2))
    return X, 5 * np.sign(np.column_stack([X[:, 0] - 12, X[:, 0] - X[:, 1]]))


@pytest.fixture(scope="module")
def wave():
    rng = np.random.default_rng(0)
    X = rng.random((3000, 1))
    return X, np.sin(6 * X[:, 0]) + rng.exponential(0.2, len(X))


def search_for_steep_pair(function, points):
    """The steepest slope among all pairs of points, then after climbing from that pair."""
    slopes = pdist(function(points)) / pdist(points)
    start = points[np.array(np.triu_indices(len(points), 1))[:, slopes.argmax()]]

    def descent(flat):
        pair = flat.reshape(2, -1)
        return -pdist(function(pair))[0] / max(pdist(pair)[0], 1e-5)

    return -minimize(descent, start.ravel(), method="Nelder-Mead", options={"maxfev": 300}).fun


@parametrize_with_checks([LipschitzNetwork(100.0, width=8, depth=1, steps=250, learning_rate=0.05)])
def test_scikit_learns_checks_pass(estimator, check):
    check(estimator)


@pytest.mark.parametrize("kind", KINDS)
def test_no_pair_of_points_breaks_the_certificate(jumps, kind):
    model = LipschitzNetwork(**kind, steps=500, random_state=0).fit(*jumps)
    found = search_for_steep_pair(model.predict, jumps[0])
    assert max(found, model.measured_slope_) <= model.certified_bound_ * (1 + 1e-8)
    assert model.certified_bound_ <= kind["lipschitz"]
    assert model.measured_slope_ == pytest.approx(found, rel=0.2)
    # The search has teeth: it reaches a tight certificate, and passes 3 without one.
    assert found > {"spectral": 1.5}.get(kind.get("layers"), 2.97)


@pytest.mark.parametrize("kind", ["sandwich", "spectral"])
@pytest.mark.parametrize("seed", range(6))
def test_the_bound_holds_for_arbitrary_parameters(kind, seed):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(1, 5, 3 + seed % 3).tolist()
    points = rng.normal(size=(200, sizes[0]))
    *arrays, _ = initial_parameters(kind, sizes, 2.0, points, rng)
    drawn = [[rng.normal(0.3, 1, array.shape) for array in group] for group in arrays]
    network = layers(kind, Parameters(*drawn, np.array(9.0)), 2.0)
    assert search_for_steep_pair(lambda x: forward(network, x), points) <= 2 * (1 + 1e-8)


@pytest.mark.parametrize(
    ("loss", "offset"),
    [("absolute", 0.2 * np.log(2)), ("pinball", 0.2 * np.log(10)), ("squared", 0.2)],
)
def test_each_loss_finds_its_statistic_of_skewed_noise(wave, loss, offset):
    model = LipschitzNetwork(8.0, loss=loss, quantile=0.9, random_state=0).fit(*wave)
    X = wave[0]
    assert np.mean(model.predict(X) - np.sin(6 * X[:, 0])) == pytest.approx(offset, abs=0.02)


def test_training_comes_close_to_the_exact_minimiser_under_a_binding_bound(wave):
    X, y = wave
    network, exact = (
        np.abs(model.fit(X, y).predict(X) - y).mean()
        for model in [LipschitzNetwork(2.0, random_state=0), LipschitzRegressor(2.0)]
    )
    assert exact < network < 1.01 * exact


def test_a_network_comes_near_the_best_function_of_a_steep_class():
    X = (np.arange(2**16)[:, None] + 0.5) / 2**16
    means = Step().best_forecast(X, Loss("squared"))
    y = means + np.random.default_rng(0).normal(0, 0.14, X.shape)
    model = LipschitzNetwork(64.0, loss="squared", random_state=0).fit(X, y)
    assert 1 < np.mean((model.predict(X) - means) ** 2) / (Step.FLOOR / 64) < 1.25


@pytest.mark.parametrize("seed", range(4))
def test_retractions_lead_to_the_layers_that_the_fitted_model_takes(seed):
    rng = np.random.default_rng(seed)
    start = initial_parameters("sandwich", [2, 6, 6, 1], 2.0, rng.random((9, 2)), rng)
    moved = near = start._replace(matrices=[m + rng.normal(0, 0.1, m.shape) for m in start[0]])
    for _ in range(6):
        near = retracted(near)
    for a, b in zip(near.turns, near.matrices, strict=True):
        np.testing.assert_allclose(a.T @ a + b.T @ b, np.eye(len(a)), atol=1e-12)
    for one, other in zip(*(layers("sandwich", each, 2.0) for each in (moved, near)), strict=True):
        np.testing.assert_allclose(one.weight, other.weight, atol=1e-12)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_predicts_and_refuses_to_train(wave):
    model = LipschitzNetwork(8.0, steps=10, random_state=0).fit(*wave)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        predictions = pool.apply_async(model.predict, [wave[0]]).get(60)
        with pytest.raises(RuntimeError, match="spawn"):
            pool.apply_async(model.fit, wave).get(60)
    np.testing.assert_array_equal(predictions, model.predict(wave[0]))


def test_a_vast_bound_still_trains(wave):
    model = LipschitzNetwork(1e9, random_state=0).fit(*wave)
    assert model.score(*wave) > 0.9
    assert model.certified_bound_ < 1e3


@pytest.fixture(scope="module")
def plane():
    rng = np.random.default_rng(0)
    X = rng.random((1000, 2))
    truth = np.sin(5 * X[:, 0]) + X[:, 1]
    return X, truth + rng.normal(0, 0.05, len(X)), truth


def is_learned(predictions, truth):
    """Whether the error is below the noise."""
    return np.sqrt(np.mean((predictions - truth) ** 2)) < 0.05


@pytest.mark.parametrize(("lipschitz", "width"), [(8, 100), (8, 1e6), (math.inf, 1e12)])
def test_one_wide_feature_hides_no_other(plane, lipschitz, width):
    X, y, truth = plane
    X = (X + np.array([0, 1000])) * [1, width]
    assert is_learned(LipschitzNetwork(lipschitz, random_state=0).fit(X, y).predict(X), truth)


@pytest.mark.parametrize("kind", KINDS)
def test_the_certificate_holds_in_the_users_units_across_unequal_features(jumps, kind):
    X = jumps[0] * [0.1, 1]
    model = LipschitzNetwork(**kind, steps=500, random_state=0).fit(X, jumps[1])
    found = search_for_steep_pair(model.predict, X)
    assert max(found, model.measured_slope_) <= model.certified_bound_ * (1 + 1e-8)
    assert model.certified_bound_ <= kind["lipschitz"]
    assert 0.8 * found < model.measured_slope_ < 1.5 * found  # each is a search, and may miss


@pytest.mark.parametrize("width", [100, 1e6])
def test_a_wide_feature_can_use_the_whole_bound_and_no_more(plane, width):
    X = plane[0] * [1, width]
    y = 2 * abs(X[:, 1] - width / 2)
    assert LipschitzNetwork(2.0, random_state=0).fit(X, y).score(X, y) > 0.99
    held = LipschitzNetwork(1.0, random_state=0).fit(X, y)
    assert 0.99 < held.measured_slope_ <= 1 + 1e-6
    assert 0.99 < search_for_steep_pair(lambda x: held.predict(x)[:, None], X) <= 1 + 1e-6


@pytest.mark.parametrize(
    ("loss", "far_input", "far_outcome"),
    [
        ("absolute", 1e9, 0),
        ("absolute", -1e200, 0),
        ("squared", 1e6, 1e6),
        ("absolute", 0, -1e15),
        ("pinball", 0, 1e200),
    ],
)
def test_far_rows_do_not_spoil_the_fit_to_the_others(plane, loss, far_input, far_outcome):
    X, y, truth = (array.copy() for array in plane)
    X[:2, 0] += far_input
    y[:2] += far_outcome
    model = LipschitzNetwork(8.0, loss=loss, random_state=0).fit(X, y)
    assert is_learned(model.predict(X[2:]), truth[2:])
    assert 4 < model.measured_slope_ <= model.certified_bound_ <= 8


def test_only_far_outcomes_that_the_fit_cannot_follow_are_left_out_of_its_units():
    X = np.linspace(0, 1, 1000)[:, None]
    y = X + 50 * (X > 0.97)
    y[100] = -999
    assert np.flatnonzero(stray_rows(X, y, Loss())).tolist() == [100]
    assert not stray_rows(X, y, Loss("squared")).any()
    assert not stray_rows(X, y, Loss("pinball", 0.99)).any()
    assert stray_rows(X[80:120], y[80:120], Loss("pinball", 0.99)).sum() == 1


def test_rounding_is_not_measured_as_a_slope(plane):
    X, y, _ = plane
    model = LipschitzNetwork(1e-6, steps=250, random_state=0).fit(X, y + 1e6)
    assert model.measured_slope_ <= model.certified_bound_ * (1 + 1e-5)


def test_predictions_stay_in_the_output_set(wave):
    X, y = wave
    far = np.linspace(-50, 50, 2001)[:, None]
    given = LipschitzNetwork(8.0, steps=300, output_range=(0, 0.5), random_state=0).fit(X, y)
    assert (given.predict(far).min(), given.predict(far).max()) == (0, 0.5)
    default = LipschitzNetwork(8.0, steps=300, random_state=0).fit(X, y).predict(far)
    assert y.min() <= default.min() < default.max() <= y.max()


def test_the_seed_decides_the_fit_and_pickling_keeps_it(wave):
    first, again, other = (
        LipschitzNetwork(8.0, steps=260, random_state=seed).fit(*wave) for seed in (1, 1, 2)
    )
    X = wave[0]
    np.testing.assert_array_equal(first.predict(X), pickle.loads(pickle.dumps(again)).predict(X))
    assert not np.array_equal(first.predict(X), other.predict(X))


@pytest.mark.parametrize(
    "bad",
    [
        {"lipschitz": 0},
        {"lipschitz": math.nan},
        {"lipschitz": None},
        {"layers": "dense"},
        {"loss": "huber"},
        {"depth": 0},
        {"steps": 1.5},
        {"steps": 0},
        {"learning_rate": -1},
        {"learning_rate": 1e30, "steps": 5},
        {"output_range": (1, 0)},
    ],
)
def test_bad_parameters_are_named(wave, bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        LipschitzNetwork(**{"lipschitz": 1.0} | bad).fit(*wave)


def test_without_jax_the_rest_works_and_a_network_says_how_to_install_it():
    code = """
import sys
sys.modules["jax"] = None
from liplearn import LipschitzRegressor, OnlineStrategy
print(LipschitzRegressor(1.0).fit([[0]], [3]).predict([[1]]).round())
from liplearn import LipschitzNetwork
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout == "[3.]\n"
    assert "pip install '.[neural]'" in result.stderr.splitlines()[-1]


def test_a_plane_is_learned_under_its_own_constant():
    X = np.random.default_rng(1).random((4000, 3))
    assert (
        LipschitzNetwork(3.0, random_state=0).fit(X, X @ [1, 2, 2]).score(X, X @ [1, 2, 2]) > 0.9995
    )
