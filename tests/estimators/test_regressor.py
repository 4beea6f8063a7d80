import formulas
import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import LinearConstraint, linprog, minimize
from scipy.spatial.distance import cdist
from sklearn.metrics import mean_pinball_loss
from sklearn.utils.estimator_checks import parametrize_with_checks

from liplearn import LipschitzRegressor
from liplearn.estimators import programme

GEOMETRIES = [
    (1, {}),
    (1, {"scale": [3.0]}),
    (1, {"alpha": 0.5}),
    (2, {}),
    (3, {"p": np.inf}),
    (2, {"p": 1, "alpha": 0.7, "scale": [2.0, 0.5]}),
]


def noisy_data(rows, features):
    rng = np.random.default_rng(features)
    X = rng.random((rows, features))
    X[:3] = X[3]
    return X, np.sin(6 * X[:, 0]) + rng.normal(0, 0.3, rows)


def all_constraints(X, lipschitz, **metric):
    first, second = np.nonzero(~np.eye(len(X), dtype=bool))
    identity = np.eye(len(X))
    limits = lipschitz * formulas.distances(X, X, **metric)[first, second]
    return identity[first] - identity[second], limits


@parametrize_with_checks([LipschitzRegressor(lipschitz=1e3)])
def test_scikit_learns_checks_pass(estimator, check):
    check(estimator)


@pytest.mark.parametrize(("features", "metric"), GEOMETRIES)
@pytest.mark.parametrize(("loss", "level"), [("absolute", 0.5), ("pinball", 0.8)])
def test_the_loss_is_that_of_the_full_linear_programme(features, metric, loss, level):
    X, y = noisy_data(70, features)
    differences, limits = all_constraints(X, 1.5, **metric)
    # The fit is y − over + under, with both parts non-negative.
    full = linprog(
        np.repeat([level, 1 - level], len(y)),
        A_ub=np.hstack([-differences, differences]),
        b_ub=limits - differences @ y,
    )
    fitted = LipschitzRegressor(1.5, loss=loss, quantile=0.8, **metric).fit(X, y).predict(X)
    assert mean_pinball_loss(y, fitted, alpha=level) == pytest.approx(full.fun / len(y), abs=1e-6)
    assert np.all(differences @ fitted <= limits + 1e-12)


@pytest.mark.parametrize(("features", "metric"), GEOMETRIES)
def test_squared_loss_gives_the_projection_of_the_data(features, metric):
    X, y = noisy_data(30, features)
    differences, limits = all_constraints(X, 1.5, **metric)
    full = minimize(
        lambda f: np.sum((f - y) ** 2) / 2,
        np.zeros(len(y)),
        jac=lambda f: f - y,
        constraints=LinearConstraint(differences, ub=limits + 1e-10),
        method="SLSQP",
        tol=1e-12,
    )
    model = LipschitzRegressor(1.5, loss="squared", **metric).fit(X, y)
    np.testing.assert_allclose(model.fitted_values_, full.x, atol=1e-5)


@pytest.mark.parametrize("lipschitz", [0.01, 1, 30])
def test_a_long_line_has_the_loss_of_the_linear_programme(lipschitz):
    X, y = noisy_data(1500, 1)
    order = np.argsort(X[:, 0])
    steps = sparse.eye_array(len(y), format="csr")[order]
    steps = sparse.vstack([steps[1:] - steps[:-1], steps[:-1] - steps[1:]])
    limits = np.tile(lipschitz * np.diff(X[order, 0]), 2)
    full = linprog(
        np.ones(2 * len(y)),
        A_ub=sparse.hstack([-steps, steps]),
        b_ub=limits - steps @ y,
        options={"primal_feasibility_tolerance": 1e-10},
    )
    fitted = LipschitzRegressor(lipschitz).fit(X, y).fitted_values_
    assert abs(y - fitted).sum() == pytest.approx(full.fun, rel=1e-8)
    assert np.all(steps @ fitted <= limits + 1e-13)


@pytest.mark.parametrize("seed", range(5))
def test_ties_on_a_grid_are_solved_too(seed):
    X, y = np.split(np.random.default_rng(seed).integers(0, 6, (60, 3)), [2], axis=1)
    differences, limits = all_constraints(X, 1.0, p=1)
    over_and_under = np.hstack([-differences, differences])
    full = linprog(np.ones(120), A_ub=over_and_under, b_ub=limits - differences @ y[:, 0])
    fitted = LipschitzRegressor(1.0, p=1).fit(X, y).fitted_values_
    assert abs(y - fitted).sum() == pytest.approx(full.fun)
    assert np.all(differences @ fitted[:, 0] <= limits + 1e-12)


def test_among_equal_minimisers_the_middle_one_is_taken():
    assert LipschitzRegressor(1.0).fit([[0], [1]], [0, 3]).fitted_values_.tolist() == [1, 2]
    assert LipschitzRegressor(1.0).fit([[0], [0]], [0, 3]).fitted_values_.tolist() == [1.5, 1.5]


@pytest.mark.parametrize("features", [1, 2])
@pytest.mark.parametrize("loss", ["absolute", "pinball"])
@pytest.mark.parametrize("outliers", [[1e9], [-1e15], [1e15, -1e9, 1e100]])
def test_a_quantile_does_not_depend_on_how_far_its_outliers_lie(features, loss, outliers):
    X, y = noisy_data(300, features)
    mild, wild = (
        LipschitzRegressor(3.0, loss=loss, quantile=0.8)
        .fit(X, np.r_[y[: -len(ends)], ends])
        .fitted_values_
        for ends in (100 * np.sign(outliers), outliers)
    )
    np.testing.assert_allclose(wild, mild, rtol=0, atol=1e-12)


@pytest.mark.parametrize("features", [1, 2])
@pytest.mark.parametrize("outlier", [1e9, -1e15])
def test_under_squared_loss_a_huge_outlier_hangs_a_cone_from_itself(features, outlier):
    X, y = noisy_data(300, features)
    y[-1] = outlier
    cone = -np.sign(outlier) * 3 * cdist(X, X[-1:])[:, 0]
    fitted = LipschitzRegressor(3.0, loss="squared").fit(X, y).fitted_values_
    np.testing.assert_allclose(fitted, cone + np.mean(y - cone), rtol=1e-14)


@pytest.mark.parametrize("features", [1, 2])
@pytest.mark.parametrize("loss", ["absolute", "squared"])
def test_a_far_row_that_binds_no_other_changes_nothing(features, loss):
    X, y = noisy_data(300, features)
    model = LipschitzRegressor(3.0, loss=loss)
    alone = model.fit(X, y).fitted_values_
    model.fit(np.r_[X, np.full((1, features), -1e16)], np.r_[y, 1e15])
    np.testing.assert_allclose(model.fitted_values_, np.r_[alone, 1e15], rtol=0, atol=1e-12)


@pytest.mark.parametrize("p", [2, 50, 1000, np.inf])
@pytest.mark.parametrize("unit", [1e-200, 1e-9, 1, 1e9, 1e200])
def test_no_norm_overflows_or_vanishes(p, unit):
    X = unit * np.array([[0, 0], [3, 3]])
    fitted = LipschitzRegressor(1 / unit, loss="squared", p=p).fit(X, [-10, 10]).fitted_values_
    np.testing.assert_allclose(fitted, np.array([-1.5, 1.5]) * 2 ** (1 / p))


@pytest.mark.parametrize("features", [1, 2])
@pytest.mark.parametrize("loss", ["absolute", "squared"])
@pytest.mark.parametrize("fault", ["stops early", "shifts", "flattens"])
def test_a_wrong_solution_is_refused(monkeypatch, features, loss, fault):
    class Faulty(programme.Forest):
        def solution(self):
            values, *others = super().solution()
            return (values + 1e-6 if fault == "shifts" else values * (1 - 1e-6), *others)

    if fault == "stops early":
        monkeypatch.setattr(programme, "MOST_ROUNDS", 1)
    else:
        monkeypatch.setattr(programme, "Forest", Faulty)
    with pytest.raises(RuntimeError, match="feasibility and optimality"):
        LipschitzRegressor(1.0, loss=loss).fit(*noisy_data(100, features))


def test_pairs_bind_that_are_not_near_neighbours():
    cluster = np.random.default_rng(0).normal(0, 1e-6, (40, 2))
    X, y = np.vstack([cluster, cluster + np.array([3, 4])]), np.repeat([0.0, 20.0], 40)
    fitted = LipschitzRegressor(2.0, loss="squared").fit(X, y).fitted_values_
    np.testing.assert_allclose(fitted, np.repeat([5, 15], 40), atol=1e-4)


@pytest.mark.parametrize("features", [1, 2])
def test_the_extreme_constants_give_the_median_and_the_data(features):
    X, y = (array[3:] for array in noisy_data(44, features))
    np.testing.assert_allclose(LipschitzRegressor(0).fit(X, y).predict(X), np.median(y), atol=1e-6)
    np.testing.assert_allclose(LipschitzRegressor(1e12).fit(X, y).fitted_values_, y, atol=1e-6)


def test_outputs_units_and_a_callable_metric_change_nothing():
    X, y = noisy_data(50, 2)
    plain = LipschitzRegressor(1.0, loss="squared").fit(X, y).predict(X / 2)
    both = LipschitzRegressor([1.0, 1e-6], loss="squared", metric=cdist)
    both.fit(X, np.column_stack([y, 1e-6 * y + 5]))
    np.testing.assert_allclose(
        (both.predict(X / 2) - [0, 5]) * [1, 1e6], np.c_[plain, plain], 0, 1e-5
    )


@pytest.mark.parametrize(
    ("parameters", "rows", "message"),
    [
        ({"lipschitz": -1}, 5, "lipschitz"),
        ({"lipschitz": 1, "loss": "huber"}, 5, "loss must be one of"),
        ({"lipschitz": 1, "quantile": 1}, 5, "quantile"),
        ({"lipschitz": 1}, 8193, "at most 8,192"),
    ],
)
def test_bad_input_is_named(parameters, rows, message):
    with pytest.raises(ValueError, match=message):
        LipschitzRegressor(**parameters).fit(*noisy_data(rows, 2))
