import itertools
import pickle

import numpy as np
import pytest
from formulas import envelopes
from scipy.optimize import approx_fprime
from sklearn.base import clone
from sklearn.datasets import make_friedman1
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.utils.estimator_checks import parametrize_with_checks

from liplearn import LipschitzInterpolator, TunedInterpolator
from liplearn.estimators.scale_search import ScaleSearch, Split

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

    search = ScaleSearch([Split(X[:200], y[:200], X[200:], y[200:])], p, alpha)
    value, gradient = search.log_error_and_gradient(log_slopes)
    assert value == pytest.approx(log_error(log_slopes)) == search.log_error(log_slopes)
    np.testing.assert_allclose(gradient, approx_fprime(log_slopes, log_error), atol=1e-6)


@pytest.mark.parametrize(("p", "alpha"), METRICS)
def test_it_predicts_by_definition_1_with_its_scales_in_any_units(p, alpha):
    X, y = make_friedman1(400, 5, noise=0.5, random_state=0)
    model = TunedInterpolator(p=p, alpha=alpha).fit(X[:300], y[:300])
    assert model.structure_ == "linear + interpolation"
    trend = LinearRegression().fit(X[:300], y[:300]).predict(X)
    left = y[:300] - trend[:300]
    cones = by_formula(X[:300], left, X[300:], model.scale_, p, alpha, model.lipschitz_)
    expected = trend[300:] + cones
    np.testing.assert_allclose(model.predict(X[300:]), expected)

    other = X * 2.0 ** np.array([-40, 0, 3, 50, 7])
    rescaled = TunedInterpolator(p=p, alpha=alpha).fit(other[:300], 1024 * y[:300])
    np.testing.assert_allclose(rescaled.predict(other[300:]), 1024 * expected)


def test_it_ignores_the_features_that_do_not_matter_and_so_beats_nearest_neighbours():
    X, y = make_friedman1(2000, 10, noise=0.5, random_state=0)
    model = TunedInterpolator(structure="interpolation").fit(X[:1500], y[:1500])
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
    one_setting = TunedInterpolator().fit(X[:, 1:], X[:, 0])
    np.testing.assert_allclose(one_setting.predict([[7], [8]]), 9.5)
    assert np.isfinite(one_setting.predict_interval([[7], [8]])[0]).tolist() == [True, False]


def test_it_promises_no_bounds_and_survives_pickling():
    X, y = make_friedman1(100, random_state=0)
    model = TunedInterpolator().fit(X, y)
    assert not hasattr(model, "predict_bounds")
    model.predict_interval(X + 5)
    copy = pickle.loads(pickle.dumps(model))
    np.testing.assert_array_equal(copy.predict_interval(X + 0.1), model.predict_interval(X + 0.1))
    refitted, fresh = copy.fit(X[:50], y[:50]), clone(model).fit(X[:50], y[:50])
    np.testing.assert_array_equal(refitted.interval_radii(X + 5), fresh.interval_radii(X + 5))
    with pytest.raises(ValueError, match="coverage must lie between 0 and 1"):
        model.predict_interval(X, 90)
    with pytest.raises(ValueError, match="alpha"):
        TunedInterpolator(alpha=2).fit(X, y)


def wave(X):
    return np.sin(5 * X[:, 0]) + X[:, 1]


def rmse(model, X, y):
    return np.sqrt(np.mean((model.predict(X) - y) ** 2))


def grid(*levels):
    return np.array(list(itertools.product(*(np.linspace(0, 1, count) for count in levels))))


def test_copies_of_the_rows_change_no_prediction_and_no_interval():
    rng = np.random.default_rng(0)
    X, Q = rng.random((2, 300, 2))
    y = wave(X) + rng.normal(0, 0.1, 300)
    rows = np.r_[np.arange(300), rng.integers(0, 300, 900)]
    once, again = TunedInterpolator().fit(X, y), TunedInterpolator().fit(X[rows], y[rows])
    assert again.replicates_ is None
    np.testing.assert_allclose(again.predict_interval(Q), once.predict_interval(Q), atol=0.01)


@pytest.mark.parametrize("copies", [1, 3])
def test_seen_and_new_settings_each_get_an_interval_that_covers_them(copies):
    shares, widths = [], []
    for seed in range(8):
        rng = np.random.default_rng(seed)
        settings, new = rng.random((40, 2)), rng.random((500, 2))
        X = np.repeat(settings, 8, axis=0)
        y = wave(X) + rng.normal(0, 0.01, len(X))
        model = TunedInterpolator().fit(np.tile(X, (copies, 1)), np.tile(y, copies))
        shares.append([covered(model, Q, wave(Q) + rng.normal(0, 0.01, len(Q))) for Q in (X, new)])
        widths.append(np.ptp(model.predict_interval(settings), axis=0))
    assert np.mean(shares, axis=0) == pytest.approx(0.92, abs=0.05)
    # A normal quantile, for one measurement against the mean of seven others.
    assert np.mean(widths) == pytest.approx(2 * 1.645 * 0.01 * np.sqrt(8 / 7), rel=0.1)


def test_a_query_between_the_levels_of_a_grid_is_not_promised_the_errors_on_them():
    rng = np.random.default_rng(0)
    X, between = grid(9, 9, 5), rng.random((500, 3))
    model = TunedInterpolator().fit(X, np.sin(5 * X[:, 0]) + rng.normal(0, 0.001, len(X)))
    assert model.interval_radius() < 0.003 < rmse(model, between, np.sin(5 * between[:, 0]))
    assert covered(model, between, np.sin(5 * between[:, 0])) >= 0.9


def test_nor_is_one_between_the_points_of_a_sweep_that_all_specimens_share():
    rng = np.random.default_rng(1)
    X, Q = (
        np.c_[np.tile(np.linspace(0, 1, 10), 40), np.repeat(rng.random((40, 7)), 10, 0)],
        rng.random((500, 8)),
    )
    y, truth = (np.sin(7 * Z[:, 0]) * (1 + 0.1 * Z[:, 3]) for Z in (X, Q))
    assert covered(TunedInterpolator().fit(X, y + rng.normal(0, 0.007, 400)), Q, truth) >= 0.9


@pytest.mark.parametrize("kind", ["jitter", "numbered replicates", "in order of time"])
def test_close_relatives_of_the_held_out_rows_do_not_narrow_the_interval_at_new_inputs(kind):
    rng = np.random.default_rng(0)
    X, Q = np.tile(rng.random((60, 3)), (4, 1)), rng.random((1000, 3))
    if kind == "jitter":
        X += rng.normal(0, 1e-4, X.shape)
    elif kind == "numbered replicates":
        X[:, 2], Q[:, 2] = np.arange(240) // 60, 0
    model = TunedInterpolator(time_series=kind == "in order of time")
    model.fit(X, wave(X) * X[:, 0] + rng.normal(0, 0.002, 240))
    error = rmse(model, Q, wave(Q) * Q[:, 0])
    assert 5 * model.validation_rmse_ < error
    assert error / 1.5 < model.expected_rmse(Q) < 2.5 * error
    assert covered(model, Q, wave(Q) * Q[:, 0]) > 0.85


@pytest.mark.parametrize("structure", ["linear", "linear + interpolation"])
@pytest.mark.parametrize("count", [6, 12, 25])
def test_a_trend_that_has_seen_every_specimen_is_not_trusted_on_new_ones(structure, count):
    shares = []
    for rng in map(np.random.default_rng, range(8)):
        X = np.c_[rng.random((count, 11)).repeat(10, 0), rng.random(10 * count)]
        Q = rng.random((500, 12))
        y, truth = (np.sin(6 * Z[:, :5]).sum(axis=1) + 3 * Z[:, 11] for Z in (X, Q))
        model = TunedInterpolator(structure=structure).fit(X, y + rng.normal(0, 0.05, len(y)))
        assert np.isinf(model.expected_rmse(Q)) == (count < 11 + 8)
        shares.append(covered(model, Q, truth))
    assert np.mean(shares) > 0.85


def test_nothing_is_promised_between_two_levels():
    X = np.c_[np.tile([0, 1], 50), np.linspace(0, 1, 100)]
    radii = TunedInterpolator().fit(X, X[:, 1] ** 2).interval_radii([[1, 0.5], [0.5, 0.5]])
    assert np.isfinite(radii).tolist() == [True, False]


@pytest.mark.parametrize("export", [lambda y: y.round(3), np.float32], ids=["rounded", "single"])
def test_copies_from_another_export_are_no_replicates(export):
    X, noise = np.split(np.random.default_rng(0).random((200, 3)), [2], axis=1)
    y = wave(X) + noise[:, 0] / 5
    assert TunedInterpolator().fit(np.r_[X, X], np.r_[y, export(y)]).replicates_ is None


def test_a_quiet_centre_point_does_not_set_the_interval_of_the_other_settings():
    rng = np.random.default_rng(0)
    X, noise = rng.random((41, 2)), np.r_[0.002, np.full(40, 0.02)]
    rows, again = np.repeat(range(41), [400] + 40 * [2]), np.repeat(range(1, 41), 20)
    model = TunedInterpolator().fit(X[rows], 5 * wave(X[rows]) + rng.normal(0, noise[rows]))
    assert covered(model, X[again], 5 * wave(X[again]) + rng.normal(0, noise[again])) > 0.85


def test_one_event_in_a_flat_record_is_fitted():
    X = np.random.default_rng(0).random((60, 3))
    model = TunedInterpolator(time_series=True).fit(X, np.r_[np.zeros(59), 5.0])
    assert np.median(model.predict(X)) == pytest.approx(0, abs=0.2)


def test_coarse_readings_that_tie_are_replicates_all_the_same():
    rng = np.random.default_rng(0)
    X = np.repeat(rng.random((60, 2)), 10, axis=0)
    y, again = np.round(10 * wave(X) + rng.normal(0, 0.3, (2, 600)))
    model = TunedInterpolator().fit(np.r_[X, X], np.r_[y, y])
    seen = np.sqrt(np.mean(model.replicates_.errors**2))
    assert seen == pytest.approx(rmse(model, X, again), rel=0.15)


def test_a_slip_near_the_range_is_left_out_but_a_resonance_is_not():
    rng = np.random.default_rng(0)
    X = rng.random((200, 2))
    y = wave(X) + rng.normal(0, 0.03, 200) + 2.5 * (np.arange(200) == 9)
    assert TunedInterpolator().fit(X, y).wild_rows_.tolist() == [9]
    w = np.linspace(0.1, 3.1, 101)
    model = TunedInterpolator().fit(w[:, None], 1 / np.hypot(1 - w**2, 0.01 * w))
    assert not len(model.wild_rows_)
    assert model.predict([[2.0]]) == pytest.approx(1 / 3, abs=0.05)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("levels", "target", "slopes"),
    [
        ((14, 5, 5), lambda X: np.exp(4 * X[0]) * (1 + 0.1 * X[1]), [200, 5, 0.1]),
        ((4, 4, 4, 3, 3), lambda X: 50 * X[0] ** 2 * (1 + 0.1 * X[1]) + X[2], [110, 5, 1, 0, 0]),
        ((2,) * 8, lambda X: 10 * X[0] * X[1] + 5 * X[2] * (X[0] - 0.5), [15, 10, 3] + [0] * 5),
    ],
)
def test_on_a_design_it_matches_scales_set_from_the_true_slopes(levels, target, slopes, seed):
    rng, X = np.random.default_rng(seed), grid(*levels)
    y, new = target(X.T) + rng.normal(0, 0.02, len(X)), rng.random(len(X)) < 0.2
    tuned, by_hand = (
        rmse(model.fit(X[~new], y[~new]), X[new], y[new])
        for model in (TunedInterpolator(), LipschitzInterpolator(1, p=1, scale=slopes))
    )
    assert tuned < 1.5 * by_hand


def test_a_plane_is_recovered_exactly_and_far_queries_are_marked():
    X = np.random.default_rng(0).random((300, 12))
    model = TunedInterpolator().fit(X, X @ np.arange(12) + 5)
    assert model.structure_ == "linear"
    np.testing.assert_allclose(model.predict(X + 2), (X + 2) @ np.arange(12) + 5)
    assert not model.is_outside(X).any()
    assert model.is_outside(X + 2 * np.eye(12)[3]).all()


@pytest.mark.parametrize("time_series", [False, True])
@pytest.mark.parametrize(
    ("rows", "column", "value"),
    [([7], 2, 4500), ([7], 2, -1e30), ([7], 0, 1e6), ([7, 300, 650], 2, -999)],
)
def test_wild_rows_spoil_no_other_prediction(rows, column, value, time_series):
    rng = np.random.default_rng(0)
    X, Q = rng.random((2, 800, 2))
    table = np.c_[X, wave(X) + rng.normal(0, 0.05, 800)]
    clean = TunedInterpolator(time_series=time_series).fit(X, table[:, 2])
    table[rows, column] = value
    model = clone(clean).fit(table[:, :2], table[:, 2])
    assert model.wild_rows_.tolist() == rows
    assert rmse(model, Q, wave(Q)) < 1.3 * rmse(clean, Q, wave(Q))


def test_far_off_rows_that_predict_one_another_are_a_regime_and_are_kept():
    X = np.random.default_rng(0).random((1000, 2))
    model = TunedInterpolator().fit(X, wave(X) + 500 * (X[:, 1] > 0.985))
    assert not len(model.wild_rows_)
    assert model.predict([[0.5, 0.995]]) == pytest.approx(501.6, abs=2)


@pytest.mark.parametrize(
    ("change", "drifts"),
    [
        (lambda t, noise: noise, False),
        (lambda t, noise: noise + 0.3 * t, True),
        (lambda t, noise: noise + 0.3 * (t > 0.93), True),
        (lambda t, noise: noise * np.exp(3 * t), True),
    ],
    ids=["steady", "ramp", "step", "growing noise"],
)
def test_a_series_whose_errors_drift_is_promised_no_coverage(change, drifts):
    for seed in range(3):
        rng = np.random.default_rng(seed)
        X = rng.random((1000, 2))
        y = wave(X) + change(np.linspace(0, 1, 1000), rng.normal(0, 0.05, 1000))
        model = TunedInterpolator(time_series=True).fit(X, y)
        assert model.drifts_ == np.isinf(model.predict_interval(X)).all() == drifts


def test_masked_values_are_refused():
    X = np.random.default_rng(0).random((30, 2))
    model, masked = TunedInterpolator().fit(X, wave(X)), np.ma.masked_greater(X, 0.9)
    calls = [
        lambda: clone(model).fit(masked, wave(X)),
        lambda: clone(model).fit(X, masked[:, 0]),
        lambda: model.predict(masked),
        lambda: model.score(X, masked[:, 0]),
        lambda: model.predict_interval(masked),
    ]
    for call in calls:
        with pytest.raises(ValueError, match="masked"):
            call()


@parametrize_with_checks([TunedInterpolator()])
def test_scikit_learns_checks_pass(estimator, check):
    check(estimator)
