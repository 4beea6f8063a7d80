"""The bounds hold the truth and equal the plain formulas, and bad input is refused."""

import pickle

import formulas
import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.utils.estimator_checks import parametrize_with_checks

from liplearn import LACKI, LipschitzInterpolator, RefutedConstants, SlopeInterpolator

NORMS = [{}, {"p": 1}, {"p": np.inf, "alpha": 0.5}, {"p": 3, "alpha": 0.8}]


def draw_target(rng, features, norm, centre):
    """A model's class with its constants, and two outputs that are as steep as those allow."""
    if norm is None:
        slopes = np.sort(rng.choice([-30, -0.1, 0, 0.3, 0.7, 7], (2, features, 2)))

        def target(X):
            gaps = (X - centre)[:, None]
            rises = gaps * slopes[..., 0], gaps * slopes[..., 1]
            return np.c_[np.maximum(*rises)[:, 0].sum(axis=1), np.minimum(*rises)[:, 1].sum(axis=1)]

        return SlopeInterpolator(slopes), target
    norm = norm | {"scale": rng.choice([0.1, 1, 30], features)}
    model = LipschitzInterpolator([0.7, 3], **norm)
    return model, lambda X: formulas.distances(X, [centre], **norm) * [0.7, -3]


@pytest.mark.parametrize("norm", [*NORMS, None], ids=str)
@pytest.mark.parametrize("kind", ["f8", "f4"])
def test_the_truth_stays_inside_with_all_noise_at_its_bounds(norm, kind):
    """Rounding included: the comparison has no tolerance."""
    for seed in range(30):
        rng = np.random.default_rng(seed)
        features, level = rng.integers(1, 5), rng.choice([0, 1, 1e4])
        centre = rng.choice([0, 1, 1e3], features)
        model, target = draw_target(rng, features, norm, centre)
        noise, jitter = rng.choice([0, 0.1]) * np.array([-1, 3]), rng.choice([0, 0.01], features)
        jitter, outliers = jitter * (seed % 2), rng.choice([0, 0, 1, 3, 20])
        model.set_params(noise_bound=[noise] * 2, input_noise_bound=jitter, outliers=outliers)

        true = centre + 0.37 * rng.integers(-4, 5, (200, features))
        X = true + jitter * rng.choice([-1, 1], true.shape)
        y = level + target(true) + rng.choice(noise, (200, 2))
        wrong = rng.choice(200, outliers, replace=False)
        y[wrong] += rng.choice([-1e30, -1, -1e-3, 1e-3, 1, 1e30], (outliers, 2))
        X[wrong[::3]] += rng.choice([1, 1e20])
        model.fit(X[:50], y[:50]).partial_fit(X[50:].astype(kind), y[50:].astype(kind))

        queries = np.vstack([true, centre + rng.normal(0, 2, true.shape)])
        for radius in [None, 0.1, rng.choice([0, 0.37], queries.shape)]:
            lower, upper = model.predict_bounds(queries, radius=radius)
            corners = rng.choice([-1, 1], queries.shape) * (0 if radius is None else radius)
            truth = level + target(queries + corners)
            assert np.all((lower <= truth) & (truth <= upper)), seed


SLOPES = np.array([[[0, 2], [-1, 1]], [[-3, -1], [0.5, 0.5]]])


def two_outputs(samples, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.random((samples, 2))
    y = np.c_[X[:, 0] ** 2 + np.sin(X[:, 1]), X[:, 1] / 2 - 2 * X[:, 0] + np.sin(X[:, 0])]
    return X, y + rng.uniform(-0.1, 0.1, y.shape)


def models(**options):
    return [
        LipschitzInterpolator([2.5, 3], 0.1, **options),
        SlopeInterpolator(SLOPES, 0.1, **options),
    ]


@pytest.mark.parametrize("outliers", [0, 1, 3, 15, 16, 40])
@pytest.mark.parametrize(("samples", "queries"), [(41, 1), (70, 1500), (1500, 7), (1000, 300)])
def test_the_bounds_equal_the_plain_formulas(outliers, samples, queries):
    (X, y), (Q, radius) = two_outputs(samples), two_outputs(queries, 1)
    radius, jitter = abs(radius) / 30, np.array([0.01, 0.0])
    level, tilted = models(outliers=outliers, input_noise_bound=jitter)
    for model in level, tilted:
        model.fit(X[:41], y[:41])
        for rows in np.array_split(np.arange(41, samples), 5)[: 5 * (samples > 41)]:
            model.partial_fit(X[rows], y[rows])
    for output, constant in enumerate([2.5, 3]):
        arguments = X, y[:, output], Q
        for model, formula in [
            (
                level,
                lambda r, a=arguments, c=constant: formulas.envelopes(*a, c, outliers, radius=r)[
                    ::-1
                ],
            ),
            (
                tilted,
                lambda r, a=arguments, s=SLOPES[output]: formulas.slope_bounds(*a, s, outliers, r),
            ),
        ]:
            found = np.array(model.predict_bounds(Q, radius))[..., output]
            expected = formula(radius + jitter) + np.array([[-0.1], [0.1]])
            np.testing.assert_allclose(found, expected, rtol=0, atol=1e-12)
            midpoint = np.mean(formula(0.0), axis=0)
            np.testing.assert_allclose(model.predict(Q)[:, output], midpoint, rtol=0, atol=1e-12)


def test_a_metric_takes_outliers_and_refuses_what_needs_a_norm():
    X, y = two_outputs(100)
    y[5] = 99
    model = LipschitzInterpolator(3, 0.1, outliers=2, metric=cdist).fit(X, y)
    expected = LipschitzInterpolator(3, 0.1, outliers=2).fit(X, y).predict_bounds(X / 2)
    np.testing.assert_allclose(model.compact().predict_bounds(X / 2), expected, atol=1e-13)
    for call in [
        lambda: model.predict_bounds(X, radius=0.1),
        lambda: model.predict_gradient(X),
        lambda: model.maximize(0, 1, output=0),
        lambda: model.set_params(input_noise_bound=0.1).fit(X, y),
    ]:
        with pytest.raises(ValueError, match="norm"):
            call()


@pytest.mark.parametrize(
    "model",
    [
        *(LipschitzInterpolator([2.5, 3], scale=[1, 2], **norm) for norm in NORMS),
        *models(outliers=2),
        SlopeInterpolator(SLOPES),
        LACKI(0.05),
    ],
    ids=range(8),
)
def test_the_gradient_equals_finite_differences(model):
    (X, y), Q = two_outputs(300), two_outputs(100, 1)[0]
    model.fit(X[:200], y[:200]).predict_gradient(Q)
    gradient = model.partial_fit(X[200:], y[200:]).predict_gradient(Q)
    steps = [model.predict(Q + step) - model.predict(Q - step) for step in 1e-8 * np.eye(2)]
    np.testing.assert_allclose(gradient, np.stack(steps, axis=2) / 2e-8, atol=1e-4)
    assert np.isfinite(model.predict_gradient(X)).all()


@pytest.mark.parametrize(
    "model", [*models(), *models(outliers=3, input_noise_bound=0.01)], ids=range(4)
)
def test_a_compacted_model_gives_the_same_answers_and_goes_on_learning(model):
    (X, y), Q = two_outputs(3000), 2 * two_outputs(200, 1)[0] - 0.5
    y[: model.outliers] = 50
    small = model.fit(X[:2900], y[:2900]).compact()
    assert len(small.kept_rows_) < 2850
    assert not hasattr(model, "kept_rows_")
    small = pickle.loads(pickle.dumps(small))
    for each in model, small:
        each.partial_fit(X[2900:], y[2900:])
    np.testing.assert_array_equal(small.predict(Q), model.predict(Q))
    for radius in [None, 0.2]:
        np.testing.assert_array_equal(*(each.predict_bounds(Q, radius) for each in (small, model)))
    with pytest.raises(ValueError, match="compacted"):
        small.remove([0])
    with pytest.raises(ValueError, match="compacted"):
        small.set_params(outliers=9).partial_fit(X, y)
    small.fit(X, y).remove([0])


@pytest.mark.parametrize("model", [*models(outliers=1), LACKI(0.1)], ids=range(3))
def test_removing_rows_equals_a_fit_without_them(model):
    X, y = two_outputs(100)
    y[7] = 50
    expected = model.fit(np.delete(X, [7, 99], 0), np.delete(y, [7, 99], 0)).predict(X)
    for rows in [[99, 7, 7], np.isin(np.arange(100), [7, 99])]:
        np.testing.assert_array_equal(model.fit(X, y).remove(rows).remove([]).predict(X), expected)


def test_removing_rows_keeps_the_precision_of_the_others_and_the_constants_in_force():
    x, constant = np.random.default_rng(0).random((200, 1)), np.array([0.7])
    model = LipschitzInterpolator(constant, 0).fit(x[:100], 0.7 * x[:100, 0])
    model.partial_fit(np.float32(x[100:]), np.float32(0.7 * x[100:, 0]))
    constant[0] = 0
    model.remove(range(50)).predict_bounds(x)
    with pytest.raises(RefutedConstants):
        model.partial_fit(x[60:61], 0.7 * x[60] + 1e-9).predict_bounds(x)


@pytest.mark.parametrize("model", models(outliers=2), ids=["level", "tilted"])
@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda m, X, y: m.predict_bounds(X, -0.1), "radius"),
        (lambda m, X, y: m.predict_bounds(X, np.nan), "radius"),
        (lambda m, X, y: m.predict_bounds(X, [0.1, np.inf]), "radius"),
        (lambda m, X, y: m.predict_bounds(X, np.ones(len(X))), "radius"),
        (lambda m, X, y: m.predict_bounds(X, "0.1"), "radius"),
        (lambda m, X, y: m.predict_bounds(X, 1e308), "radius"),
        (lambda m, X, y: m.predict_bounds(X * np.nan, 0.1), "X contains NaN"),
        (lambda m, X, y: m.partial_fit(X, y * [1, np.nan]), "NaN"),
        (lambda m, X, y: m.remove([20]), "from 0 to 19"),
        (lambda m, X, y: m.remove([-1]), "from 0 to 19"),
        (lambda m, X, y: m.remove([0.5]), "integers"),
        (lambda m, X, y: m.remove([True]), "mask"),
        (lambda m, X, y: m.remove(range(20)), "not all rows"),
        (lambda m, X, y: m.remove(range(18)), "at least 3 samples"),
        (lambda m, X, y: m.fit(X[:2], y[:2]), "at least 3 samples"),
        (lambda m, X, y: m.set_params(outliers=1.5).fit(X, y), "outliers"),
        (lambda m, X, y: m.set_params(outliers=1001).fit(X, y), "limit of 1,000"),
        (lambda m, X, y: m.set_params(outliers=-1).partial_fit(X, y), "outliers"),
        (lambda m, X, y: m.set_params(input_noise_bound=-1).fit(X, y), "input_noise_bound"),
        (lambda m, X, y: m.set_params(input_noise_bound=[1] * 3).fit(X, y), "input_noise_bound"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(model, call, cause):
    X, y = two_outputs(20)
    model = pickle.loads(pickle.dumps(model)).fit(X, y)
    before = model.predict_bounds(X)
    with pytest.raises(ValueError, match=cause):
        call(model, X, y)
    np.testing.assert_array_equal(model.predict_bounds(X), before)


@pytest.mark.parametrize(
    "slopes",
    [1, [0, 1], [[0, 1]], [[0, 1], [1, 0]], [[0, np.inf]] * 2, [SLOPES[0]] * 3, [[0, 1e305]] * 2],
)
def test_impossible_slopes_are_named(slopes):
    with pytest.raises(ValueError, match="slopes"):
        SlopeInterpolator(slopes).fit(*two_outputs(20))


class SlopesForAnyWidth(SlopeInterpolator):
    """scikit-learn's checks bring any number of features."""

    def _cones(self, settings, features, *others):
        return super()._cones(settings | {"slopes": [self.slopes] * features}, features, *others)


@parametrize_with_checks([SlopesForAnyWidth((-1e3, 2e3))])
def test_scikit_learns_checks_pass(estimator, check):
    check(estimator)
