import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning

from liplearn import LACKI, LipschitzInterpolator, RefutedConstants, SlopeInterpolator

MODELS = [
    LipschitzInterpolator(3, (-0.1, 0.2), scale=[1, 0.5]),
    LipschitzInterpolator(3, 0.1, p=1, input_noise_bound=[0.02, 0]),
    LipschitzInterpolator(3, 0.1, p=np.inf, outliers=2),
    LipschitzInterpolator(3, 0.1, alpha=0.7, input_noise_bound=0.01, outliers=1),
    LipschitzInterpolator(3, 0.1, alpha=0.5),
    SlopeInterpolator([(-1, 2), (0, 1)], 0.1),
    SlopeInterpolator([(-2, 2), (-1, 2)], 0.1, input_noise_bound=0.01, outliers=2),
]


def samples(seed, count=60):
    rng = np.random.default_rng(seed)
    X = rng.random((count, 2))
    y = np.sin(3 * X[:, :1]) / [3, 4] + X[:, 1:] / 3
    return X, y + rng.uniform(-0.1, 0.1, y.shape)


def quantity(model, of, points):
    return (
        model.predict(points) if of == "prediction" else model.predict_bounds(points)[of == "upper"]
    )


@pytest.mark.parametrize("of", ["prediction", "upper", "lower"])
@pytest.mark.parametrize("seed", range(len(MODELS)))
def test_no_point_of_a_dense_grid_passes_the_bound(seed, of):
    X, y = samples(seed)
    model, output = MODELS[seed].fit(X, y), seed % 2
    for low, high in [([0, 0], [1, 1]), ([0.3, -0.2], [0.6, 0.4]), ([0.2, 0.7], [0.9, 0.7])]:
        grid = np.stack(np.meshgrid(*np.linspace(low, high, 120).T), -1).reshape(-1, 2)
        values = quantity(model, of, np.vstack([grid, X.clip(low, high)]))[:, output]
        for sign, search in [(1, model.maximize), (-1, model.minimize)]:
            best = search(low, high, of=of, tolerance=3e-3, output=output)
            assert (sign * values).max() <= sign * best.bound <= sign * best.value + 3e-3
            assert best.value == quantity(model, of, best.x[None])[0, output]
            assert np.all((low <= best.x) & (best.x <= high))


def test_a_tiny_tolerance_finds_where_two_cones_meet():
    model = LipschitzInterpolator(2, 0.25).fit([[0], [1]], [0, 1 / 3])
    x, value, bound = model.maximize(0, 1, "upper", 1e-11)
    assert value <= 17 / 12 + 1e-14 <= bound <= value + 1e-11
    np.testing.assert_allclose(x, [7 / 12], atol=1e-11)
    assert model.maximize(0, 1, tolerance=1e-11).value == pytest.approx(1 / 3, abs=1e-11)


def test_the_best_worst_case_and_monotone_targets_are_settled_in_any_dimension():
    X = np.random.default_rng(0).random((300, 40))
    y = X.sum(axis=1)
    best = LipschitzInterpolator(7, 0.1).fit(X, y).maximize(0, 1, "lower", 1e-9, max_cells=1)
    np.testing.assert_array_equal(best.x, X[y.argmax()])
    best = SlopeInterpolator([(0, 2)] * 40).fit(X, y).minimize(0, 1, tolerance=1e-9, max_cells=1)
    np.testing.assert_array_equal(best.x, 0)


def test_a_search_that_runs_out_of_cells_warns_and_stays_true():
    X = np.random.default_rng(0).random((300, 12))
    model = LipschitzInterpolator(4, 0).fit(X, X[:, 0])
    with pytest.warns(ConvergenceWarning, match="certified to"):
        best = model.maximize(0, 1, "upper", max_cells=2000)
    corners = np.indices([2] * 12).reshape(12, -1).T
    assert best.value < model.predict_bounds(corners)[1].max() <= best.bound < np.inf


def test_lacki_has_only_its_prediction_and_refuted_bounds_have_no_optimum():
    X, y = samples(0)
    model = LACKI(0.1).fit(X, y[:, 0])
    assert model.predict(X).max() <= model.maximize(0, 1).bound
    with pytest.raises(ValueError, match="no bounds"):
        model.maximize(0, 1, "upper")
    with pytest.raises(RefutedConstants):
        LipschitzInterpolator(0.01, 0).fit(X, y[:, 0]).minimize(0, 1, "lower")


@pytest.mark.parametrize(
    "arguments",
    [
        {"low": [0, 2]},
        {"low": [0, 0, 0]},
        {"high": np.inf},
        {"of": "ceiling"},
        {"tolerance": 0},
        {"tolerance": np.nan},
        {"tolerance": 1e-18},
        {"output": None},
        {"output": 2},
        {"max_cells": 0},
    ],
    ids=str,
)
def test_an_impossible_argument_is_named(arguments):
    with pytest.raises(ValueError, match=f"^{next(iter(arguments))} must"):
        MODELS[0].fit(*samples(0)).maximize(**{"low": 0, "high": 1, "output": 0} | arguments)
