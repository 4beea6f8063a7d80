import numpy as np
import pytest
from scipy.integrate import solve_ivp

from liplearn.problems import pendulum


def test_a_step_follows_the_differential_equation():
    def field(time, state, torque):
        return [state[1], torque - 9.81 * np.sin(state[0]) - 0.1 * state[1]]

    points = np.random.default_rng(0).uniform(-pendulum.RANGE, pendulum.RANGE, (10, 3))
    solved = [
        solve_ivp(field, (0, 0.05), x[:2], args=x[2:], rtol=1e-10, atol=1e-12) for x in points
    ]
    np.testing.assert_allclose(pendulum.advance(points), [s.y[:, -1] for s in solved], atol=1e-5)


def test_the_slopes_hold_the_true_ranges_on_the_wider_region_and_little_more():
    ticks = [np.linspace(-end, end, 31) for end in (1.1, 2.2, 3.3)]
    points = np.stack(np.meshgrid(*ticks), axis=-1).reshape(-1, 3)
    # A complex step gives derivatives that are exact to rounding.
    true = np.stack([pendulum.advance(points + 1e-20j * e).imag / 1e-20 for e in np.eye(3)], -1)
    least, most = np.moveaxis(pendulum.slopes(), -1, 0)
    assert ((least <= true) & (true <= most)).all()
    assert (most - least < 1.03 * np.ptp(true, axis=0)).all()


def test_a_margin_is_a_share_of_the_slope_of_the_change():
    added = pendulum.slopes(margin=0.1) - pendulum.slopes()
    assert added[1, 0] == pytest.approx([-0.049, 0.049], rel=0.01)  # a tenth of g times the step
    assert added[0, 0, 1] < 0.002


def test_measured_steps_are_wrong_by_no_more_than_the_stated_errors():
    X, y = pendulum.measured_steps(np.random.default_rng(0), 5000)
    error = pendulum.MEASUREMENT_ERROR
    most = abs(pendulum.slopes()).max(axis=-1) @ error + error[:2]
    worst = abs(y - pendulum.advance(X)).max(axis=0)
    assert ((error[:2] < worst) & (worst <= most)).all()
