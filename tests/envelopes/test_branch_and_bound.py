import formulas
import numpy as np
import pytest

from liplearn.envelopes.branch_and_bound import bracket_suprema
from liplearn.envelopes.envelopes import Envelopes
from liplearn.envelopes.metric import Metric


@pytest.mark.parametrize("alpha", [0.6, 1])
def test_the_brackets_hold_a_dense_grids_maxima_on_any_box(alpha):
    rng = np.random.default_rng(0)
    X, y, scale = rng.uniform(-3, 3, (40, 2)), rng.uniform(-9, -8, 40), np.array([1.0, 0.3])
    envelopes = Envelopes(Metric(2, 2, alpha, scale), np.ones(1)).with_samples(X, y[:, None])
    low, high = np.array([-2.0, 1.0]), np.array([1.0, 1.5])

    def ceiling_and_width(centres, radius):
        values, outer, _ = np.array(envelopes.enclose(centres, radius))[..., 0]
        return tuple(np.array([ceiling, ceiling - floor]) for ceiling, floor in [values, outer])

    def by_formula(points):
        ceiling, floor = formulas.envelopes(X, y, points, 1, alpha=alpha, scale=scale)
        return np.array([ceiling, ceiling - floor])

    found = bracket_suprema(ceiling_and_width, low, high, np.array([0, 1e-3]), np.array([1e-4, 0]))
    grid = np.stack(np.meshgrid(*np.linspace(low, high, 150).T), -1).reshape(-1, 2)
    assert np.all(by_formula(grid).max(axis=1) <= found.ceiling)
    assert np.all(found.ceiling - found.attained <= 1e-3)
    assert np.all((low <= found.points) & (found.points <= high))
    np.testing.assert_allclose(by_formula(found.points).diagonal(), found.attained)
