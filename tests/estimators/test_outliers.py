"""With outliers, a refutation is a proof that no k rows explain the conflicts."""

from itertools import combinations

import formulas
import numpy as np
import pytest
from refuted import refuted_rows

from liplearn import LipschitzInterpolator, RefutedConstants, SlopeInterpolator


def most_disjoint(edges):
    if not edges:
        return 0
    first, *rest = edges
    return max(most_disjoint(rest), 1 + most_disjoint([e for e in rest if not e & first]))


@pytest.mark.parametrize("is_tilted", [False, True])
def test_the_verdict_lies_between_disjoint_conflicts_and_the_least_cover(is_tilted):
    rng, verdicts = np.random.default_rng(0), []
    for _ in range(120):
        outliers, jitter = rng.integers(4), rng.choice([0, 0.02])
        X, y = rng.random((9, 1)), rng.normal(0, rng.choice([0.1, 0.2, 0.3]), (9, 2))
        plane = np.array([3, -1]) * is_tilted
        options = {"noise_bound": 0.05, "input_noise_bound": jitter, "outliers": outliers}
        model = LipschitzInterpolator(1, **options)
        if is_tilted:
            model = SlopeInterpolator(plane[:, None, None] + [-1, 1], **options)
        reach = formulas.distances(X, X)[..., None] + 2 * jitter * (1 + abs(plane))
        conflicts = (abs(y[:, None] - y) > 0.1 + reach).any(axis=2)
        for rows in np.split(np.arange(9), range(4, 9)):
            found = refuted_rows(model.partial_fit(X[rows], (y + plane * X)[rows]))
            seen = range(rows[-1] + 1)
            edges = [set(pair) for pair in combinations(seen, 2) if conflicts[pair]]
            if found:
                covers = map(set, combinations(seen, outliers))
                assert not any(all(edge & cover for edge in edges) for cover in covers)
                assert all(conflicts[row].any() for row in found)
            else:
                assert most_disjoint(edges) <= outliers
        verdicts.append(found is None)
    assert 0.2 < np.mean(verdicts) < 0.8


@pytest.mark.parametrize(
    "make",
    [
        lambda k: LipschitzInterpolator(1.5, 0.1, outliers=k),
        lambda k: SlopeInterpolator([(-0.5, 1)] * 2, 0.1, outliers=k),
    ],
)
@pytest.mark.parametrize(("outliers", "wrong"), [(1, 2), (3, 4), (3, 40), (100, 101)])
@pytest.mark.parametrize("size", [0.5, 1e6])
def test_the_wrong_rows_are_named_and_removing_them_restores_the_bounds(
    make, outliers, wrong, size
):
    rng = np.random.default_rng(0)
    X = rng.random((3000, 2))
    truth = np.sin(X.sum(axis=1))
    y, rows = truth + rng.uniform(-0.1, 0.1, 3000), rng.choice(3000, wrong, replace=False)
    y[rows] += size * rng.choice([-2, -1, 1, 2], wrong)
    assert refuted_rows(make(wrong).fit(X, y)) is None
    model = make(outliers).fit(X, y)
    with pytest.raises(
        RefutedConstants, match=f"most conflicts, and outliers={outliers} "
    ) as error:
        model.compact()
    assert set(error.value.rows) <= set(rows)
    assert len(error.value.rows) >= min(wrong, 0.9 * wrong + 1)
    lower, upper = model.remove(error.value.rows).predict_bounds(X)
    assert np.all((lower <= truth) & (truth <= upper))


def test_the_row_with_the_most_conflicts_comes_first():
    y = np.zeros(100)
    y[[20, 50, 80]] = 3.5, 9.5, -6.5
    model = LipschitzInterpolator(1, 0, outliers=1).fit(np.arange(100)[:, None], y)
    with pytest.raises(RefutedConstants, match=r"Rows 50, 80 and 20 \(from 0\) cause"):
        model.predict_bounds([[0]])


@pytest.mark.parametrize("kind", ["f8", "f4", "f2"])
def test_rounding_is_no_outlier(kind):
    x = np.random.default_rng(0).random((300, 1))
    y = 0.7 * x[:, 0]
    y[0] = 9
    for model in LipschitzInterpolator(0.7, 0), SlopeInterpolator([(0.7, 0.7)], 0):
        assert (
            refuted_rows(model.set_params(outliers=1).fit(x.astype(kind), y.astype(kind))) is None
        )
        assert refuted_rows(model.partial_fit([[0.5]], [0.36]))


@pytest.mark.parametrize(
    ("model", "demand"),
    [
        (LipschitzInterpolator(1, 0.25, input_noise_bound=0.5), "lipschitz of at least 1.75 "),
        (SlopeInterpolator([(0, 1)], 0.25, input_noise_bound=0.5), "noise_bound of at least 1 "),
    ],
)
def test_a_demand_allows_for_the_input_noise(model, demand):
    assert refuted_rows(model.fit([[0], [1]], [0, 2.5])) is None
    with pytest.raises(RefutedConstants, match=demand):
        model.fit([[0], [1]], [0, 4]).predict_bounds([[0]])
