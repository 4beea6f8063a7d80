import pickle

import numpy as np
import pytest
from formulas import envelopes
from scipy.optimize import approx_fprime
from sklearn.datasets import make_friedman1
from sklearn.neighbors import KNeighborsRegressor
from sklearn.utils.estimator_checks import parametrize_with_checks

from liplearn import TunedInterpolator
from liplearn.estimators.scale_search import Fold, ScaleSearch

METRICS = [(1, 1), (2, 0.5), (3, 1), (np.inf, 0.7)]


def by_formula(X, y, Q, scale, p, alpha, lipschitz=1.0):
    return np.mean(envelopes(X, y, Q, lipschitz, scale=scale, p=p, alpha=alpha), axis=0)


def covered(model, X, y, coverage=0.9):
    low, high = model.predict_interval(X, coverage)
    return np.mean((low <= y) & (y <= high))


@pytest.mark.parametrize(("p", "alpha"), METRICS)
def test_the_search_follows_the_error_and_gradient_of_the_plain_formula(p, alpha):
    rng = np.random.default_rng(1)
    X, y, log_slopes = rng.normal(size=(300, 3)), rng.normal(size=300), rng.normal(size=3)

    def log_error(log_slopes):
        predicted = by_formula(X[:200], y[:200], X[200:], np.exp(log_slopes / alpha), p, alpha)
        return np.log(np.mean((predicted - y[200:]) ** 2))

    fold = Fold(np.arange(200), np.arange(200, 300))
    value, gradient = ScaleSearch(X, y, p, alpha).log_error(log_slopes, [fold])
    assert value == pytest.approx(log_error(log_slopes))
    np.testing.assert_allclose(gradient, approx_fprime(log_slopes, log_error), atol=1e-6)


@pytest.mark.parametrize(("p", "alpha"), METRICS)
def test_it_predicts_by_definition_1_with_its_scales_in_any_units(p, alpha):
    X, y = make_friedman1(400, 5, noise=0.5, random_state=0)
    model = TunedInterpolator(p=p, alpha=alpha).fit(X[:300], y[:300])
    expected = by_formula(X[:300], y[:300], X[300:], model.scale_, p, alpha, model.lipschitz_)
    np.testing.assert_allclose(model.predict(X[300:]), expected)

    other = X * 2.0 ** np.array([-40, 0, 3, 50, 7])
    rescaled = TunedInterpolator(p=p, alpha=alpha).fit(other[:300], 1024 * y[:300])
    np.testing.assert_allclose(rescaled.predict(other[300:]), 1024 * expected)


def test_it_ignores_the_features_that_do_not_matter_and_so_beats_nearest_neighbours():
    X, y = make_friedman1(2000, 10, noise=0.5, random_state=0)
    model = TunedInterpolator().fit(X[:1500], y[:1500])
    assert model.scale_[:5].min() > 4 * model.scale_[5:].max()
    neighbours = KNeighborsRegressor().fit(X[:1500], y[:1500])
    assert 1 - model.score(X[1500:], y[1500:]) < (1 - neighbours.score(X[1500:], y[1500:])) / 2


@pytest.mark.parametrize(
    ("rows", "features", "coverage"), [(1000, 5, 0.9), (1000, 5, 0.5), (100, 25, 0.9)]
)
def test_intervals_cover_their_share_of_new_rows_even_with_many_scales(rows, features, coverage):
    shares = []
    for seed in range(10):
        X, y = make_friedman1(rows + 500, features, noise=1, random_state=seed)
        model = TunedInterpolator().fit(X[:rows], y[:rows])
        shares.append(covered(model, X[rows:], y[rows:], coverage))
    assert np.mean(shares) == pytest.approx(coverage, abs=0.04)


def test_blocks_keep_a_time_series_from_flattering_its_own_errors():
    rng = np.random.default_rng(0)
    # Unrelated walks: only closeness in time links a row's features to its target.
    walks = rng.normal(size=(1000, 4)).cumsum(axis=0)
    shuffled = TunedInterpolator().fit(walks[:, 1:], walks[:, 0])
    blocked = TunedInterpolator(time_series=True).fit(walks[:, 1:], walks[:, 0])
    assert np.median(blocked.residuals_) > 2 * np.median(shuffled.residuals_)


def test_too_few_rows_give_an_infinite_interval():
    X = np.arange(9.0)[:, None]
    assert np.isfinite(TunedInterpolator().fit(X, X[:, 0]).predict_interval(X)).all()
    assert np.isinf(TunedInterpolator().fit(X[:8], X[:8, 0]).predict_interval(X)).all()


def test_constant_columns_and_repeated_rows_are_no_obstacle():
    X = np.column_stack([np.repeat(np.arange(20.0), 10), np.full(200, 7.0)])
    np.testing.assert_allclose(TunedInterpolator().fit(X, X[:, 0]).predict(X), X[:, 0], atol=1e-6)
    np.testing.assert_allclose(TunedInterpolator().fit(X, X[:, 1]).predict(X + 0.5), 7)


def test_it_promises_no_bounds_and_survives_pickling():
    X, y = make_friedman1(100, random_state=0)
    model = TunedInterpolator().fit(X, y)
    assert not hasattr(model, "predict_bounds")
    copy = pickle.loads(pickle.dumps(model))
    np.testing.assert_array_equal(copy.predict_interval(X + 0.1), model.predict_interval(X + 0.1))
    with pytest.raises(ValueError, match="coverage must lie between 0 and 1"):
        model.predict_interval(X, 90)
    with pytest.raises(ValueError, match="alpha"):
        TunedInterpolator(alpha=2).fit(X, y)


@parametrize_with_checks([TunedInterpolator()])
def test_scikit_learns_checks_pass(estimator, check):
    check(estimator)
