import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from liplearn import (
    LACKI,
    LaggedModel,
    LipschitzInterpolator,
    TunedInterpolator,
    select_by_simulation,
)
from liplearn.dynamics.selection import simulation_errors


def linear_plant(u):
    return lfilter([0.5, 0.3, -0.1], [1, -1.2, 0.5], u)


def saturating_plant(u):
    y = np.zeros(len(u))
    for t in range(1, len(u)):
        y[t] = 0.6 * y[t - 1] + np.tanh(3 * u[t - 1])
    return y


def excitation(steps, seed=0):
    return np.random.default_rng(seed).uniform(-1, 1, steps)


@pytest.mark.parametrize("estimator", [None, LinearRegression()])
def test_a_linear_plant_is_recovered_exactly(estimator):
    u, new = excitation(100), excitation(50, seed=1)
    model, y = LaggedModel(estimator, lags=2).fit(u, linear_plant(u)), linear_plant(new)
    np.testing.assert_allclose(model.simulate(new, y[:2]), y, atol=1e-10)
    np.testing.assert_allclose(model.predict(new, y), np.r_[np.nan, np.nan, y[2:]], atol=1e-10)


def test_lags_never_cross_from_one_experiment_into_the_next():
    inputs = [excitation(steps, seed=steps) for steps in (40, 1, 25, 30)]
    u, y = np.concatenate(inputs), np.concatenate(list(map(linear_plant, inputs)))
    labels = np.repeat(["a", "b", "c", "a"], list(map(len, inputs)))
    model = LaggedModel(None, lags=2).fit(u, y, labels)
    np.testing.assert_allclose(model.replay(u, y, labels), y, atol=1e-10)
    assert np.flatnonzero(np.isnan(model.predict(u, y, labels))).tolist() == [
        0,
        1,
        40,
        41,
        42,
        66,
        67,
    ]
    assert np.abs(LaggedModel(None, lags=2).fit(u, y).replay(u, y, labels) - y).max() > 1e-3


@pytest.mark.parametrize("on_residuals", [False, True])
@pytest.mark.parametrize(
    "estimator", [TunedInterpolator(), LACKI(noise_bound=0.0), LipschitzInterpolator(3.1)], ids=type
)
def test_any_estimator_follows_a_nonlinear_plant_better_than_a_linear_model(
    estimator, on_residuals
):
    u, new = excitation(3000), excitation(200, seed=1)
    y = saturating_plant(new)

    def error(model):
        return np.std(model.fit(u, saturating_plant(u)).simulate(new, y[:1]) - y)

    model = LaggedModel(estimator, lags=1, on_residuals=on_residuals)
    assert error(model) < error(LaggedModel(None, lags=1)) / 2


def test_a_free_run_feeds_back_its_own_outputs_and_reads_no_later_measurement():
    u = excitation(300)
    y = saturating_plant(u)
    model = LaggedModel(TunedInterpolator(), lags=2, on_residuals=True).fit(u[:200], y[:200])
    assert model.estimator_.time_series
    simulated = model.simulate(u[200:], y[200:202])
    np.testing.assert_allclose(model.predict(u[200:], simulated)[2:], simulated[2:])
    spoiled = np.r_[y[200:202], np.full(98, 1e6)]
    np.testing.assert_array_equal(model.replay(u[200:], spoiled), simulated)
    assert spoiled[-1] == 1e6


def test_a_tuner_inside_a_pipeline_holds_out_blocks_too():
    u = excitation(100)
    pipeline = make_pipeline(StandardScaler(), make_pipeline(TunedInterpolator()))
    assert LaggedModel(pipeline).fit(u, linear_plant(u)).estimator_[1][0].time_series
    assert not pipeline[1][0].time_series


def test_frames_must_have_the_fitted_columns_and_y_may_be_a_column():
    X = pd.DataFrame({"u": excitation(50), "v": excitation(50, seed=1)})
    y = pd.DataFrame({"y": linear_plant(X["u"])})
    model = LaggedModel(None).fit(X, y)
    np.testing.assert_allclose(model.simulate(X, y[:2]), y["y"], atol=1e-10)
    np.testing.assert_allclose(model.replay(X.to_numpy(), y), y["y"], atol=1e-10)
    for method in (model.predict, model.replay, model.simulate):
        with pytest.raises(ValueError, match=r"X has the columns \['v', 'u'\]"):
            method(X[["v", "u"]], y)


def test_a_run_that_diverges_is_nan_and_leaves_the_others_alone():
    model = LaggedModel(LipschitzInterpolator(1.0), lags=1, on_residuals=True)
    model.fit(None, 10.0 ** np.arange(5))
    starts = np.r_[1e90, np.zeros(19), 1.0, np.zeros(19)]
    replayed = model.replay(None, starts, np.repeat([0, 1], 20))
    assert np.isnan(replayed[19])
    np.testing.assert_allclose(replayed[20:], 10.0 ** np.arange(20), rtol=1e-6)


def test_selection_scores_each_late_quarter_from_its_past_and_refits_the_best_model():
    u = excitation(800)
    y = saturating_plant(u)
    candidates = [LaggedModel(None, lags=3), LaggedModel(TunedInterpolator(), lags=1)]
    errors = [
        candidates[0].fit(u[:t], y[:t]).simulate(u[t : t + 200], y[t : t + 3]) - y[t : t + 200]
        for t in (400, 600)
    ]
    expected = np.sqrt(np.mean(np.square(errors)[:, 3:]))
    assert simulation_errors(candidates, u, y)[0] == pytest.approx(expected)

    best = select_by_simulation(candidates, u, y)
    np.testing.assert_array_equal(best.predict(u, y), candidates[1].fit(u, y).predict(u, y))
    assert select_by_simulation(candidates, u, linear_plant(u)).estimator is None


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda model, u: LaggedModel(None, lags=0).fit(u, u), "lags must be a whole number"),
        (lambda model, u: LaggedModel(None, lags=20).fit(u, u), "fewer than two steps"),
        (lambda model, u: model.fit(u[1:], u), "X has 19 rows, and y has 20"),
        (lambda model, u: model.fit(u, u, [0, 1]), "a label for each of the 20 rows"),
        (lambda model, u: model.fit(u, np.c_[u, u]), "y must have the shape"),
        (lambda model, u: model.fit(u, np.ma.masked_less(u, 0)), "masked"),
        (lambda model, u: model.simulate(np.ma.masked_less(u, 0), u[:2]), "masked"),
        (lambda model, u: model.predict(None, u), "X has 0 inputs, and the model has 1"),
        (lambda model, u: model.simulate(u, u[:1]), "start needs 2 to 20 values"),
        (lambda model, u: model.simulate(u, u[:2], steps=5), "Give X for a model with inputs"),
    ],
)
def test_misuse_is_named(call, cause):
    u = excitation(20)
    with pytest.raises(ValueError, match=cause):
        call(LaggedModel(None).fit(u, linear_plant(u)), u)


def test_one_input_in_two_units_gives_no_huge_coefficients():
    u = excitation(200)
    y = linear_plant(u) + excitation(200, seed=1) / 10
    assert np.abs(LaggedModel(None).fit(np.c_[u, u / 100 + 1013], y).coef_).max() < 100
