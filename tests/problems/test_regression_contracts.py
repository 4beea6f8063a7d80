"""Every built-in target, noise law, design and estimator meets its contract."""

import formulas
import numpy as np
import pytest
from scipy import stats
from scipy.spatial import cKDTree
from sklearn.neighbors import KNeighborsRegressor, RadiusNeighborsRegressor

from liplearn.problems.contenders import EstimatorChoice
from liplearn.problems.designs import DesignChoice
from liplearn.problems.noise import NoiseChoice
from liplearn.problems.spaces import Space
from liplearn.problems.targets import TargetChoice
from liplearn.studies.comparison.settings import Case

TARGETS = [(name, Space(d, p)) for name in TargetChoice.BUILT_IN for d, p in [(1, 2), (2, 1)]]
TARGETS += [("cone", Space(2, 3, 0.5)), ("cone", Space(1, periodic=True))]
NOISES = [*NoiseChoice.BUILT_IN, {"name": "power", "eta": 0.5}, {"name": "power", "eta": 4}]


@pytest.mark.parametrize(("name", "space"), [row for row in TARGETS if row[0] != "flat"])
def test_a_targets_constant_is_the_best_one(name, space):
    target, rng = TargetChoice.of(name).build(space), np.random.default_rng(0)
    X = np.vstack([rng.random((600, space.d)), np.full((1, space.d), 0.4)])
    X = np.vstack([X, X + 1e-4 * np.eye(space.d)[0]]).clip(0, 1)
    distance, y = space.norms(X, X) ** space.alpha, target(X)
    steepest = (abs(y[:, None] - y)[distance > 0] / distance[distance > 0]).max()
    assert 0.999 * target.lipschitz < steepest <= target.lipschitz * (1 + 1e-9)


@pytest.mark.parametrize(("name", "space"), TARGETS)
def test_a_target_stays_within_its_enclosure(name, space):
    target, rng = TargetChoice.of(name).build(space), np.random.default_rng(1)
    centres = rng.uniform(0.05, 0.95, (5000, space.d))
    low, high = target.enclose(centres, target(centres), space.cube_radius(0.1))
    values = target(centres + rng.choice([-0.05, 0, 0.05], centres.shape))
    assert np.all((low - 1e-12 <= values) & (values <= high + 1e-12))


def test_a_spaces_norms_are_the_formulas_and_wrap_on_a_circle():
    A, B = np.random.default_rng(2).random((2, 20, 3))
    np.testing.assert_allclose(Space(3, 3).norms(A, B), formulas.distances(A, B, p=3))
    assert Space(1, periodic=True).norms(np.array([[0.1]]), np.array([[0.8]])) == pytest.approx(0.3)


@pytest.mark.parametrize("choice", NOISES, ids=str)
def test_a_noise_laws_functions_agree_with_its_draws(choice):
    noise = NoiseChoice.model_validate(choice).build()
    draws = noise.draw(np.random.default_rng(3), 40_000)
    assert noise.low <= draws.min() <= draws.max() <= noise.high
    assert abs(draws.mean()) < 0.01
    for value in np.linspace(max(noise.low, -1), min(noise.high, 1), 9)[1:-1]:
        assert noise.cdf(value) == pytest.approx(np.mean(draws <= value), abs=0.01)
        assert noise.sf(value) == pytest.approx(1 - noise.cdf(value))
    levels = np.linspace(0.01, 0.99, 8)
    np.testing.assert_allclose(noise.isf(levels), noise.ppf(1 - levels), atol=1e-12)


@pytest.mark.parametrize("choice", [c for c in NOISES if c != "laplace"], ids=str)
def test_a_noise_laws_eta_is_exact_at_both_bounds(choice):
    noise = NoiseChoice.model_validate(choice).build()
    for tail in [lambda t: noise.cdf(noise.low + t), lambda t: noise.sf(noise.high - t)]:
        assert np.log10(tail(1e-4) / tail(1e-5)) == pytest.approx(noise.eta, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "law"),
    [
        ("power", stats.uniform(-0.5, 1)),
        ("truncated_gaussian", stats.truncnorm(-2, 2, scale=0.25)),
        ("laplace", stats.laplace(scale=0.2)),
    ],
)
def test_noise_laws_equal_scipys(name, law):
    levels = np.linspace(0.001, 0.999, 50)
    np.testing.assert_allclose(NoiseChoice.of(name).build().ppf(levels), law.ppf(levels))


@pytest.mark.parametrize("name", DesignChoice.BUILT_IN)
def test_a_design_is_one_stream_that_becomes_dense_unless_it_has_a_hole(name):
    d = 3 if name == "helix" else 2
    whole, pieces = (DesignChoice.of(name).build(d, np.random.default_rng(4)) for _ in range(2))
    X = whole.draw(30_000)
    np.testing.assert_array_equal(X, np.vstack([pieces.draw(n) for n in [1, 99, 29_900]]))
    assert 0 <= X.min() <= X.max() <= 1
    points = whole.place(Space(whole.dimension).grid(10_000))
    gaps = cKDTree(X).query(points)[0]
    assert gaps[whole.covers(points)].max() < 0.04
    assert whole.is_dense == (gaps.max() < 0.09)


def test_nested_grids_are_grids():
    X = DesignChoice.of("grids").build(2, None).draw(64)
    assert set(map(tuple, 8 * X)) == set(np.ndindex(8, 8))


@pytest.mark.parametrize("name", [*EstimatorChoice.BUILT_IN, "sklearn.ensemble:BaggingRegressor"])
def test_an_estimator_learns_and_repeats_itself(name):
    case = Case(estimator=name, noise={"name": "power", "bound": 0.05}, max_n=1000)
    problem = case.problem()
    (X, y), points = problem.draw(150), problem.space.grid(50)
    X.flags.writeable = y.flags.writeable = False
    first, second = case.new_estimator(problem), case.new_estimator(problem)
    first.fit(X, y[:, 0])
    second.fit(X, y[:, 0])
    np.testing.assert_array_equal(first.predict(points), second.predict(points))
    assert abs(first.predict(points) - problem.target(points)).mean() < 0.03


def test_the_smoothers_equal_the_libraries():
    rng = np.random.default_rng(5)
    X, y, points = rng.random((400, 1)), rng.random(400), Space(1).grid(37)

    def ours(name):
        smoother = EstimatorChoice.of(name).build(Space(1))
        smoother.fit(X, y)
        smoother.bandwidth = 0.05
        return smoother.predict(points)

    box = RadiusNeighborsRegressor(0.05).fit(X, y)
    np.testing.assert_allclose(ours("nadaraya_watson"), box.predict(points))
    neighbours = KNeighborsRegressor(40).fit(X, y)
    np.testing.assert_allclose(ours("nearest_neighbours"), neighbours.predict(points))
    windows = zip(points[:, 0], box.radius_neighbors(points)[1], strict=True)
    lines = [np.polyfit(X[rows, 0] - x, y[rows], 1)[1] for x, rows in windows]
    np.testing.assert_allclose(ours("local_linear"), lines)
