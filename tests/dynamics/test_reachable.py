from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression

from liplearn import LipschitzInterpolator, RefutedConstants, SlopeInterpolator, reach

exact = np.vectorize(Fraction, otypes=[object])


def linear(*rows):
    """A model that knows the map x ↦ rows @ x."""
    rows = np.array(rows, float)
    model = SlopeInterpolator(np.stack([rows, rows], axis=-1), noise_bound=0)
    return model.fit(np.zeros((1, rows.shape[1])), np.zeros((1, len(rows))))


def signs(rng, *shape):
    return rng.choice([-1.0, 1.0], shape)


@pytest.mark.parametrize("kind", ["slopes", "lipschitz"])
@pytest.mark.parametrize("seed", range(10))
def test_no_trajectory_leaves_its_tube_with_every_noise_at_its_bound(kind, seed):
    rng = np.random.default_rng(seed)
    states, controls = rng.integers(1, 4), rng.integers(0, 3)
    features = states + controls
    plane, waves = rng.normal(0, 0.3, (2, states, features))
    sigma, push, noise = rng.uniform(0, 0.02, features), rng.uniform(0, 0.02, states), 0.01

    def step(X):
        return X @ plane.T + np.sin(X) @ waves.T

    model = (
        SlopeInterpolator(np.stack([plane - abs(waves), plane + abs(waves)], axis=-1))
        if kind == "slopes"
        else LipschitzInterpolator(np.linalg.norm(abs(plane) + abs(waves), axis=1))
    ).set_params(noise_bound=noise, input_noise_bound=sigma)
    X = rng.uniform(-1, 1, (500, features))
    model.fit(X + sigma * signs(rng, *X.shape), step(X) + noise * signs(rng, len(X), states))

    plans, centre = rng.uniform(-1, 1, (40, 5, controls)), rng.uniform(-0.5, 0.5, states)
    lower, upper = reach(model, centre - 0.0625, centre + 0.0625, plans, push)
    assert np.isfinite([lower, upper]).all()
    for _ in range(20):
        x = centre + 0.0625 * signs(rng, len(plans), states)
        for k in range(plans.shape[1]):
            x = step(np.hstack([x, plans[:, k]])) + push * signs(rng, *x.shape)
            assert ((lower[:, k + 1] <= x) & (x <= upper[:, k + 1])).all()


class ExactLinear:
    """Its bounds are the tightest that floats allow, so they hide no rounding of `reach`."""

    def __init__(self, matrix):
        self.matrix = exact(matrix)

    def predict_bounds(self, X, radius):
        middle, spread = exact(X) @ self.matrix.T, exact(radius) @ abs(self.matrix).T
        return -self.rounded_up(spread - middle), self.rounded_up(spread + middle)

    @staticmethod
    def rounded_up(values):
        near = values.astype(float)
        return np.where(exact(near) < values, np.nextafter(near, np.inf), near)


@pytest.mark.parametrize(
    "make", [ExactLinear, lambda matrix: linear(*matrix)], ids=["own", "model"]
)
@pytest.mark.parametrize("seed", range(12))
def test_rounding_loses_no_corner_in_exact_arithmetic(make, seed):
    """A matrix without negative entries takes the two extreme corners to the next box's."""
    rng = np.random.default_rng(seed)
    matrix, plans = rng.uniform(0, 1, (2, 3)), rng.normal(size=(4, 6, 1))
    low = rng.normal(size=2) * 10.0 ** rng.integers(-8, 8)
    high = low + 10.0 ** rng.uniform(-12, 3, 2)
    push = rng.uniform(0, 1e-3, 2) * (seed % 2)
    lower, upper = reach(make(matrix), low, high, plans, push)
    for sign, start, tube in [(-1, low, lower), (1, high, upper)]:
        x = exact(np.tile(start, (len(plans), 1)))
        for k in range(plans.shape[1]):
            x = np.hstack([x, exact(plans[:, k])]) @ exact(matrix).T + sign * exact(push)
            assert (sign * (exact(tube[:, k + 1]) - x) >= 0).all()
            assert tube[:, k + 1] == pytest.approx(
                x.astype(float), abs=1e-11 * (1 + abs(low).max())
            )


def test_a_contraction_has_the_tube_of_the_closed_form():
    lower, upper = reach(linear([-0.5, 1]), -1, 1, np.zeros((20, 1)), disturbance=0.1)
    radius = 0.5 ** np.arange(21) * 0.8 + 0.2
    np.testing.assert_allclose([-lower[:, 0], upper[:, 0]], [radius, radius])


def test_a_plan_has_the_same_tube_alone_and_among_others():
    rng = np.random.default_rng(0)
    X = rng.uniform(-1, 1, (300, 3))
    model = LipschitzInterpolator(1, 0.0).fit(X, np.sin(X[:, :2] + X[:, 2:]) / 2)
    plans, region = rng.uniform(-1, 1, (50, 3, 1)), (-1, 1)
    together = np.array(reach(model, [0, 0], [0.1, 0.1], plans, region=region))
    alone = [reach(model, [0, 0], [0.1, 0.1], plan, region=region) for plan in plans]
    np.testing.assert_array_equal(together, np.swapaxes(alone, 0, 1))
    assert 0 < np.isinf(together[0, :, -1, 0]).sum() < len(plans)


def test_boxes_are_infinite_from_the_first_that_leaves_the_region():
    plans = np.array([[1, 1, -2], [1, 0, 0], [0, -3, 3]])[..., None]
    lower, upper = reach(linear([1, 1]), [0], [0.5], plans, region=([-np.inf], [2]))
    inf = np.inf
    expected = [[0.5, 1.5, inf, inf], [0.5, 1.5, 1.5, 1.5], [0.5, 0.5, -2.5, 0.5]]
    np.testing.assert_allclose(upper[..., 0], expected)
    np.testing.assert_array_equal(lower == -inf, upper == inf)

    _, upper = reach(linear([1, 1]), [0], [0.5], plans, region=([-inf, -2], [2, 2]))
    np.testing.assert_allclose(upper[2, :, 0], [0.5, 0.5, inf, inf])
    assert np.isinf(reach(linear([1, 1]), [0], [0.5], plans, region=(0.25, 9))).all()


def test_a_number_as_the_region_limits_only_the_states():
    assert np.isfinite(reach(linear([1, 0.01]), 0, 0, [[50]], region=(-1, 1))).all()


def test_a_tube_that_would_overflow_is_infinite():
    lower, upper = reach(linear([1e10]), -1, 1, np.zeros((40, 0)))
    assert upper[9] == pytest.approx(1e90)
    assert (lower[11:] == -np.inf).all()
    assert (upper[11:] == np.inf).all()


@pytest.mark.parametrize(("plans", "steps"), list(product([0, 2], [0, 3])))
def test_there_is_one_box_more_than_steps(plans, steps):
    lower, upper = reach(linear([1, 1]), [0], [1], np.zeros((plans, steps, 1)))
    assert lower.shape == upper.shape == (plans, steps + 1, 1)


@pytest.mark.filterwarnings("error")
def test_a_model_with_named_features_and_one_output_needs_no_names():
    log = pd.DataFrame({"level": [0.0], "pump": [0.0]})
    model = SlopeInterpolator([(0.5, 0.5), (1, 1)], noise_bound=0).fit(log, [0.0])
    assert reach(model, 2, 4, [[1]])[1][1] == pytest.approx(3)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"low": [0]}, r"shape \(states,\)"),
        ({"low": [[0, 0]], "high": [[1, 1]]}, r"shape \(states,\)"),
        ({"low": [0, 2]}, "low must be at most high"),
        ({"high": [1, np.inf]}, "high must be made of finite numbers"),
        ({"low": np.ma.array([0, 0], mask=[0, 1])}, "masked"),
        ({"controls": [0, 0]}, r"controls must have shape \(steps, controls\)"),
        ({"controls": [[0, 0]]}, "3 features, but there are 2 states"),
        ({"controls": [[np.nan]]}, "controls must be made of finite numbers"),
        ({"controls": [[0], [0, 1]]}, "controls must be made of finite numbers"),
        ({"low": [0], "high": [1], "controls": [[0, 0]]}, "1 states, but has 2 outputs"),
        ({"disturbance": -1}, "disturbance must be at least 0"),
        ({"disturbance": [0, 0, 0]}, "each of the 2 states"),
        ({"region": 1}, "region must be a pair"),
        ({"region": (0, 1, 2)}, "region must be a pair"),
        ({"region": ([0], [1])}, "region must be a pair"),
        ({"region": ("0", "1")}, "region must be a pair"),
        ({"region": (None, 1)}, "region must be a pair"),
        ({"region": (1, 0)}, "low <= high"),
        ({"region": (np.nan, 1)}, "no NaN"),
    ],
)
def test_bad_input_is_refused_with_its_cause(change, message):
    arguments = {"low": [0, 0], "high": [1, 1], "controls": [[0]]} | change
    with pytest.raises(ValueError, match=message):
        reach(linear([1, 0, 0], [0, 1, 1]), **arguments)


def test_a_model_that_cannot_give_bounds_gives_no_tube():
    X, y, question = [[0], [1]], [0, 5], (0, 1, np.zeros((1, 0)))
    with pytest.raises(TypeError, match="LinearRegression has none"):
        reach(LinearRegression().fit(X, y), *question)
    with pytest.raises(NotFittedError):
        reach(LipschitzInterpolator(1, 0), *question)
    with pytest.raises(ValueError, match="noise_bound"):
        reach(LipschitzInterpolator(5).fit(X, y), *question)
    with pytest.raises(RefutedConstants):
        reach(LipschitzInterpolator(1, 0).fit(X, y), *question)


def test_the_tube_allows_for_an_actuator_that_misses_its_control():
    model = SlopeInterpolator([(0.5, 0.5), (2, 2)], noise_bound=0).fit([[0, 0]], [0])
    lower, upper = reach(model, 0, 0, [[1], [1]], control_error=0.1)
    np.testing.assert_allclose([lower[:, 0], upper[:, 0]], [[0, 1.8, 2.7], [0, 2.2, 3.3]])
    region = [-9, -1.05], [9, 1.05]
    assert reach(model, 0, 0, [[1]], control_error=0.1, region=region)[1][1, 0] == np.inf
