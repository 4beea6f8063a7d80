"""Rounding invents no refutation, and hides none in other rows or columns."""

import formulas
import numpy as np
import pandas as pd
import pytest
from refuted import refuted_rows
from scipy.spatial.distance import cdist

from liplearn import LipschitzInterpolator

METRICS = [
    {},
    {"p": 1, "scale": [50, 0.5]},
    {"p": np.inf, "alpha": 0.5},
    {"metric": cdist},
    {"metric": cdist, "alpha": 0.5},
]
KINDS = ["f8", "f4", "f2"]


def frame(table, kinds):
    return pd.DataFrame(table).astype(dict(enumerate(kinds)))


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("seed", range(8))
def test_rounding_invents_no_refutation(seed, metric):
    """Cones as steep as allowed, noise at its bounds, and other precisions in every batch."""
    rng = np.random.default_rng(seed)
    tip, noise = rng.choice([0, 1, 300], 2), rng.choice([0, 0.1])
    X = tip + rng.choice([1e-6, 1e-2, 10], (300, 1)) * rng.integers(-9, 9, (300, 1)) * [0.37, 0.21]
    norm = {name: value for name, value in metric.items() if name != "metric"}
    y = formulas.distances(X, [tip], **norm) * [0.7, -3] + rng.choice([-noise, noise], (300, 2))
    model = LipschitzInterpolator([0.7, 3], noise, **metric)
    for rows in np.split(np.arange(300), [100, 101, 102, 200]):
        model.partial_fit(*(frame(table[rows], rng.choice(KINDS, 2)) for table in [X, y]))
        assert refuted_rows(model) is None


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("kind", KINDS)
def test_far_rows_and_coarse_batches_hide_no_refutation(kind, metric):
    norm = {name: value for name, value in metric.items() if name != "metric"}
    near = np.array([[1.0, 1.0], [2.0, 1.0]])
    y = np.array([0, formulas.distances(near, near, **norm)[0, 1]])
    # The far rows have one input and two outputs, so they are steeper than any other pair.
    far = np.full((2, 2), 3e4, kind), np.array([1, 1 + np.finfo(kind).eps], kind)
    for excess, expected in [(0, None), (1e-9, (2, 3))]:
        model = LipschitzInterpolator(1, 0, **metric).fit(*far)
        assert refuted_rows(model.partial_fit(near, y * (1 + excess))) == expected
    model = LipschitzInterpolator(1, 0, **metric)
    model.fit(np.vstack([far[0], near]).astype(kind), np.r_[far[1], 1.02 * y].astype(kind))
    assert refuted_rows(model) == (2, 3)


@pytest.mark.parametrize("metric", [None, cdist])
def test_a_coarse_column_hides_no_refutation_in_another(metric):
    X = frame([[1e9, 100], [1e9 + 1, 100]], ["f8", "f2"])
    y = frame([[1, 1e6], [1.001, 1e6 + 1.05]], ["f2", "f8"])
    rough = LipschitzInterpolator([0, 1], 0, metric=metric)
    assert refuted_rows(rough.fit(frame(X, ["f8", "f4"]), y)) == (0, 1)
    if metric is None:  # under a norm, an error across the pair's direction hardly counts
        assert refuted_rows(rough.fit(X, y)) == (0, 1)


@pytest.mark.parametrize(
    "convert",
    [
        lambda x: pd.DataFrame({0: x, 1: 1.0}),
        lambda x: pd.DataFrame({0: x, 1: 1}).astype({0: "Float32"}),
        lambda x: [[value, 1.0] for value in x],
        lambda x: list(np.column_stack([x, x * 0])),
        lambda x: np.column_stack([x, x * 0]).astype(">f4"),
    ],
)
def test_single_precision_is_seen_in_any_container_and_outlasts_a_refit(convert):
    x = np.random.default_rng(0).random(300)
    X = convert(x.astype("f4"))
    model = LipschitzInterpolator(1).fit(X, x).set_params(noise_bound=0)
    assert refuted_rows(model.partial_fit([[2.0, 1.0]], [1.0])) is None
    assert refuted_rows(LipschitzInterpolator(1, 0).fit(np.array(X, dtype=float), x))


def test_a_metric_that_only_tells_equal_from_unequal_can_be_refuted():
    model = LipschitzInterpolator(1, 0, metric=lambda A, B: cdist(A, B, "hamming"))
    assert refuted_rows(model.fit(np.float32([[0], [3]]), [0, 1.01])) == (0, 1)


def test_the_verdict_is_that_of_the_rule_on_all_pairs():
    rng, verdicts = np.random.default_rng(1), []
    for _ in range(150):
        X = rng.choice([1, 30], (60, 1)) * rng.uniform(1, 2, (60, 1)) * [0.6, 0.8]
        y = np.linalg.norm(X, axis=1, keepdims=True)
        y[rng.integers(60)] += 10 ** rng.uniform(-8, -1)
        table, errors, model = np.hstack([X, y]), np.empty((60, 3)), LipschitzInterpolator(1, 0)
        for rows in np.split(np.arange(60), [25, 26, 59]):
            kinds = rng.choice(KINDS, 3, p=[0.5, 0.4, 0.1])
            batch = frame(table[rows], kinds)
            table[rows] = batch
            errors[rows] = table[rows] * [max(float(np.finfo(k).eps), 2**-49) for k in kinds]
            found = refuted_rows(model.partial_fit(batch[[0, 1]], batch[2]))
        gaps, slack = abs(table[:, None] - table), errors[:, None] + errors
        reach = np.linalg.norm((gaps + slack)[..., :2], axis=2)
        conflicts = (gaps - slack)[..., 2] > reach * (1 + 1e-12)
        assert conflicts[found] if found else not conflicts.any()
        verdicts.append(found is None)
    assert 0.1 < np.mean(verdicts) < 0.9
