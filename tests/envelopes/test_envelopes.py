import pickle
import subprocess
import sys

import formulas
import numpy as np
import pytest
from scipy.spatial.distance import cdist

from liplearn.envelopes.envelopes import Envelopes
from liplearn.envelopes.metric import Metric

METRICS = [(1, 1), (2, 1), (np.inf, 1), (2, 0.5), (1.5, 0.8), (3, 1), (np.inf, 0.01), (700, 0.3)]

INPUTS = {
    "uniform": lambda rng, n, d: rng.random((n, d)),
    "identical": lambda rng, n, d: np.full((n, d), 0.25),
    "repeated": lambda rng, n, d: rng.integers(3, size=(n, d)) / 2,
    "constant feature": lambda rng, n, d: rng.random((n, d)) * (np.arange(d) > 0),
    "sorted": lambda rng, n, d: np.sort(rng.random((n, d)), axis=0),
    "collinear": lambda rng, n, d: rng.random((n, 1)) * np.arange(1, d + 1),
    "far clusters": lambda rng, n, d: 1e9 * rng.integers(1, 4, (n, 1)) + 1e-4 * rng.random((n, d)),
    "geometric": lambda rng, n, d: 2.0 ** -rng.integers(1070, size=(n, d)),
}


def tree(X, y, p=2, alpha=1.0, scale=1.0, period=np.inf):
    y, features = y.reshape(len(y), -1), X.shape[1]
    metric = Metric(features, p, alpha, np.full(features, scale), period=period)
    return Envelopes(metric, np.ones(y.shape[1])).with_samples(X, y)


def assert_envelopes(index, X, y, queries, lipschitz, **metric):
    found = index.with_constants(np.array([lipschitz], float)).at(queries, metric.get("radius"))
    expected = formulas.envelopes(X, y, queries, lipschitz, **metric)
    np.testing.assert_allclose(found[..., 0], expected, rtol=1e-12, atol=1e-13 * abs(y).max())


@pytest.mark.parametrize(("p", "alpha"), METRICS)
@pytest.mark.parametrize("inputs", INPUTS)
def test_envelopes_equal_the_formula(inputs, p, alpha):
    rng = np.random.default_rng(0)
    for n, d, queries in [(1, 2, 5), (33, 1, 40), (700, 2, 1), (1100, 1, 90), (600, 5, 75)]:
        X, Q = INPUTS[inputs](rng, n, d), INPUTS[inputs](rng, queries, d)
        y = np.sin(3 * X[:, 0]) + rng.choice([0, 0.5]) * rng.uniform(-1, 1, n)
        metric = {"p": p, "alpha": alpha, "scale": rng.uniform(0.3, 3, d)}
        for lipschitz in [0, 0.3, 12]:
            assert_envelopes(tree(X, y, **metric), X, y, Q, lipschitz, **metric)


@pytest.mark.parametrize("p", [1, 2, np.inf])
@pytest.mark.parametrize("noise", [0, 0.5])
def test_a_deep_tree_gives_the_formula_for_lone_and_for_tiled_queries(p, noise):
    rng = np.random.default_rng(1)
    X, queries = rng.random((20_000, 2)), rng.random((30_000, 2))
    y = abs(X - 0.4).max(axis=1) + rng.uniform(-noise, noise, len(X))
    index = tree(X, y, p).with_constants(np.array([1.5]))
    assert_envelopes(index, X, y, queries[:40], 1.5, p=p)
    tiled = index.at(queries)
    lone = np.hstack([index.at(row[None]) for row in queries[:3000]])
    np.testing.assert_array_equal(tiled[:, :3000], lone)
    np.testing.assert_array_equal(tiled, index.at(queries, threads=3))


@pytest.mark.parametrize(("p", "alpha"), METRICS)
@pytest.mark.parametrize("size", [1e-250, 1e-160, 1e160, 1e250])
def test_extreme_scales_and_far_queries(size, p, alpha):
    rng = np.random.default_rng(2)
    X, y, queries = rng.random((200, 3)), rng.random(200), rng.random((50, 3))
    metric = {"p": p, "alpha": alpha}
    assert_envelopes(
        tree(size * X, y, **metric), size * X, y, size * queries, size**-alpha, **metric
    )
    assert_envelopes(
        tree(X, y, scale=size, **metric), X, y, queries, size**-alpha, scale=size, **metric
    )
    queries[::3] *= size
    assert_envelopes(tree(X, y, **metric), X, y, queries, 2, **metric)


@pytest.mark.parametrize(("p", "alpha"), METRICS)
@pytest.mark.parametrize("period", [np.inf, 1.0])
def test_boxes_and_periodic_axes_equal_the_formula(period, p, alpha):
    rng = np.random.default_rng(3)
    for n, d, queries in [(1, 2, 1), (1500, 1, 300), (1500, 2, 5), (600, 3, 200)]:
        X, y, Q = rng.random((n, d)), rng.random(n), rng.random((queries, d))
        metric = {"p": p, "alpha": alpha, "scale": rng.uniform(0.3, 3, d), "period": period}
        index, radii = tree(X, y, **metric), 0.3 * rng.random(Q.shape) ** 4
        assert_envelopes(index, X, y, Q, 9, **metric)
        for radius in [radii, -radii, radii[0], -radii[0]]:
            assert_envelopes(index, X, y, Q, 9, radius=radius, **metric)


@pytest.mark.parametrize(("p", "alpha"), METRICS)
def test_the_envelopes_in_a_box_lie_within_its_enclosure(p, alpha):
    rng = np.random.default_rng(9)
    X, y, centres = rng.random((200, 2)), rng.random(200), rng.random((60, 2))
    metric, radius = {"p": p, "alpha": alpha, "scale": [1.0, 3.0]}, np.array([0.05, 0.01])
    _, outer, inner = np.array(tree(X, y, **metric).enclose(centres, radius))[..., 0]
    for corner in np.clip(rng.uniform(-2, 2, (20, 2)), -1, 1):
        values = formulas.envelopes(X, y, centres + corner * radius, 1, **metric)
        assert np.all([[1], [-1]] * np.array([outer - values, values - inner]) > -1e-12)


@pytest.mark.parametrize("radius", [np.ones(3), np.ones((2, 2)), np.array([1, np.nan])])
def test_an_impossible_radius_is_refused(radius):
    with pytest.raises(ValueError, match="radius"):
        tree(np.ones((1, 2)), np.ones(1)).at(np.ones((5, 2)), radius)


def test_a_function_gives_the_touching_rows_and_refuses_boxes():
    rng = np.random.default_rng(10)
    X, y, queries = rng.random((400, 2)), rng.random((400, 2)), rng.random((300, 2))
    scan = Envelopes(Metric(2, alpha=0.5, function=cdist), np.ones(2)).with_samples(X, y)
    np.testing.assert_allclose(scan.touching(queries), tree(X, y, alpha=0.5).touching(queries))
    with pytest.raises(ValueError, match="box"):
        scan.at(queries, np.ones(2))


@pytest.mark.parametrize(("p", "alpha"), METRICS)
@pytest.mark.parametrize("size", [1e-200, 1, 1e200])
def test_distances_equal_the_formula(size, p, alpha):
    rng = np.random.default_rng(11)
    A, B, scale = size * rng.random((5, 3)), size * rng.random((70, 3)), rng.random(3)
    for period in [np.inf, size]:
        found = Metric(3, p, alpha, scale, period=period).distances(A, B)
        expected = formulas.distances(A, B, p, alpha, scale, period=period)
        np.testing.assert_allclose(found, expected, rtol=1e-12)


@pytest.mark.parametrize(("p", "alpha"), METRICS)
@pytest.mark.parametrize("inputs", INPUTS)
def test_the_touching_rows_attain_the_envelopes(inputs, p, alpha):
    rng = np.random.default_rng(8)
    for n, d, queries in [(1, 2, 5), (33, 1, 40), (700, 2, 1), (1100, 1, 900), (600, 5, 75)]:
        X, Q, y = INPUTS[inputs](rng, n, d), INPUTS[inputs](rng, queries, d), rng.random((n, 3))
        index, lipschitz = tree(X[: n // 2 + 1], y[: n // 2 + 1], p, alpha), np.array([0, 0.3, 12])
        index.extend(X[len(index) :], y[len(index) :])
        envelopes, rows = index.with_constants(lipschitz).touching(Q)
        np.testing.assert_array_equal(envelopes, index.with_constants(lipschitz).at(Q))
        reach = lipschitz * formulas.distances(Q, X, p, alpha)[np.arange(queries)[:, None], rows]
        cones = y[rows, np.arange(3)] + [reach[0], -reach[1]]
        np.testing.assert_allclose(cones, envelopes, rtol=1e-12, atol=1e-13)


def test_each_output_has_its_own_envelopes():
    rng = np.random.default_rng(4)
    X, y, queries = rng.random((2000, 2)), rng.random((2000, 5)), rng.random((300, 2))
    constants = np.array([0, 0.5, 2, 8, 300])
    found = tree(X, y).with_constants(constants).at(queries)
    for output, lipschitz in enumerate(constants):
        expected = formulas.envelopes(X, y[:, output], queries, lipschitz)
        np.testing.assert_allclose(found[..., output], expected, atol=1e-13)


def test_a_tree_is_right_at_every_size_as_it_grows():
    rng = np.random.default_rng(5)
    X, y = rng.random((18_000, 2)), rng.random(18_000)
    index, count = tree(X[:1], y[:1]), 1
    while count < len(X):
        stop = count + (1 if count < 600 else rng.integers(1, 700))
        index.extend(X[count:stop], y[count:stop, None])
        np.testing.assert_array_equal(index.samples(count)[0], X[count:stop])
        count = len(index)
        assert_envelopes(index, X[:count], y[:count], X[[0, count // 2, count - 1]], 90)
    copy = pickle.loads(pickle.dumps(index))
    np.testing.assert_array_equal(np.hstack(copy.samples()), np.column_stack([X, y]))


def test_pruning_drops_most_noisy_samples_and_changes_no_envelope():
    rng = np.random.default_rng(6)
    X, y, queries = rng.random((20_000, 1)), rng.random((20_000, 2)), rng.random((500, 1))
    index = tree(X, y).with_constants(np.array([2.0, 1.0]))
    pruned = index.pruned()
    assert len(pruned) < 1000
    np.testing.assert_allclose(pruned.at(queries), index.at(queries), atol=1e-14)


@pytest.mark.parametrize(("p", "alpha"), METRICS)
@pytest.mark.parametrize("inputs", sorted(INPUTS.keys() - {"geometric"}))
def test_the_steepest_slope_equals_the_all_pairs_formula(inputs, p, alpha):
    rng = np.random.default_rng(7)
    for n, d in [(1, 1), (550, 1), (300, 3)]:
        X = INPUTS[inputs](rng, n, d)
        y = np.sin(5 * X[:, 0]) + rng.uniform(-0.2, 0.2, n)
        slope, pair = tree(X, y, p, alpha).steepest(np.array([0.3]), np.zeros(1), 0, False)
        expected = formulas.lacki_constant(X, y, 0.3, p=p, alpha=alpha)
        assert slope[0] == pytest.approx(expected, rel=1e-10)
        of_pair = formulas.lacki_constant(X[pair[0]], y[pair[0]], 0.3, p=p, alpha=alpha)
        assert of_pair == pytest.approx(expected, rel=1e-10)


def test_the_core_needs_no_scikit_learn():
    program = "import sys, liplearn.envelopes.conflicts, liplearn.simulation.sampling as _"
    loaded = subprocess.check_output([sys.executable, "-c", program + "; print(*sys.modules)"])
    assert b"sklearn" not in loaded.split()


def test_the_later_samples_are_found_from_any_row_of_a_batch():
    X = np.random.default_rng(0).random((300, 1))
    envelopes = tree(X[:200], X[:200])
    envelopes.extend(X[200:], X[200:])
    for row in range(301):
        np.testing.assert_array_equal(envelopes.samples(row), [X[row:], X[row:]])
