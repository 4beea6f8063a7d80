import pickle

import formulas
import numpy as np
import pytest
from scipy.spatial.distance import cdist

from liplearn.kernels.index import TreeIndex
from liplearn.kernels.scan import ScanIndex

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


def tree(X, y, p=2, alpha=1.0, scale=1.0):
    y = y.reshape(len(y), -1)
    index = TreeIndex(np.full(X.shape[1], scale), y.shape[1], p, alpha)
    index.extend(X, y)
    return index


def assert_envelopes(index, X, y, queries, lipschitz, **metric):
    found = index.envelopes(queries, np.array([lipschitz], float), metric.get("shift", 0.0))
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
    index, lipschitz = tree(X, y, p), np.array([1.5])
    assert_envelopes(index, X, y, queries[:40], 1.5, p=p)
    tiled = index.envelopes(queries, lipschitz)
    lone = np.hstack([index.envelopes(row[None], lipschitz) for row in queries[:3000]])
    np.testing.assert_array_equal(tiled[:, :3000], lone)
    np.testing.assert_array_equal(tiled, index.envelopes(queries, lipschitz, threads=3))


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


@pytest.mark.parametrize("shift", [-0.05, 0.05])
@pytest.mark.parametrize("alpha", [0.5, 1])
def test_shifted_distances_equal_the_formula(shift, alpha):
    rng = np.random.default_rng(3)
    X, y, queries = rng.random((900, 2)), rng.random(900), rng.random((700, 2))
    scan = ScanIndex(cdist, 2, 1, alpha)
    scan.extend(X, y[:, None])
    for index in [tree(X, y, alpha=alpha), scan]:
        assert_envelopes(index, X, y, queries, 2, alpha=alpha, shift=shift)


@pytest.mark.parametrize(("p", "alpha"), METRICS)
@pytest.mark.parametrize("inputs", INPUTS)
def test_the_touching_rows_attain_the_envelopes(inputs, p, alpha):
    rng = np.random.default_rng(8)
    for n, d, queries in [(1, 2, 5), (33, 1, 40), (700, 2, 1), (1100, 1, 900), (600, 5, 75)]:
        X, Q, y = INPUTS[inputs](rng, n, d), INPUTS[inputs](rng, queries, d), rng.random((n, 3))
        index, lipschitz = tree(X[: n // 2 + 1], y[: n // 2 + 1], p, alpha), np.array([0, 0.3, 12])
        index.extend(X[len(index) :], y[len(index) :])
        envelopes, rows = index.touching(Q, lipschitz)
        np.testing.assert_array_equal(envelopes, index.envelopes(Q, lipschitz))
        reach = lipschitz * formulas.distances(Q, X, p, alpha)[np.arange(queries)[:, None], rows]
        cones = y[rows, np.arange(3)] + [reach[0], -reach[1]]
        np.testing.assert_allclose(cones, envelopes, rtol=1e-12, atol=1e-13)


def test_each_output_has_its_own_envelopes():
    rng = np.random.default_rng(4)
    X, y, queries = rng.random((2000, 2)), rng.random((2000, 5)), rng.random((300, 2))
    constants = np.array([0, 0.5, 2, 8, 300])
    found = tree(X, y).envelopes(queries, constants)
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
        count = len(index)
        assert_envelopes(index, X[:count], y[:count], X[[0, count // 2, count - 1]], 90)
    copy = pickle.loads(pickle.dumps(index))
    np.testing.assert_array_equal(np.hstack(copy.samples()), np.column_stack([X, y]))


def test_pruning_drops_most_noisy_samples_and_changes_no_envelope():
    rng = np.random.default_rng(6)
    X, y, queries = rng.random((20_000, 1)), rng.random((20_000, 2)), rng.random((500, 1))
    index, lipschitz = tree(X, y), np.array([2.0, 1.0])
    pruned = index.pruned(lipschitz)
    assert len(pruned) < 1000
    np.testing.assert_allclose(
        pruned.envelopes(queries, lipschitz), index.envelopes(queries, lipschitz), atol=1e-14
    )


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
