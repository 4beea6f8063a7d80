import numpy as np
import pytest
from scipy.integrate import quad

from liplearn.problems.spaces import Space
from liplearn.studies.regression_cases import FixedConstantCase
from liplearn.theory.floors import error_floors, lacki_floor
from liplearn.theory.lower_bound import least_error, squared_hellinger


def problem(**settings):
    return FixedConstantCase(**settings).problem()


@pytest.mark.parametrize(("d", "p"), [(1, 2), (2, np.inf), (2, 2), (3, 1)])
@pytest.mark.parametrize("lipschitz", [0.5, 0.99])
def test_too_small_a_constant_cannot_climb_the_cones_longest_side(d, p, lipschitz):
    cone = problem(d=d, p=p, target={"name": "cone", "centre": 0.371})
    excess = (1 - lipschitz) * 0.629 * d ** (1 / p)
    assert error_floors(cone, lipschitz) == pytest.approx([excess / 2, excess, excess], rel=0.01)


@pytest.mark.parametrize("target", ["sine", "ripple", "rough"])
def test_the_floor_is_half_the_largest_excess_of_a_pair(target):
    ridge, x = problem(target=target), np.linspace(0, 1, 1501)
    f, lipschitz = ridge.target(x[:, None]), 0.6 * ridge.target.lipschitz
    excess = (abs(f[:, None] - f) - lipschitz * abs(x[:, None] - x)).max()
    assert error_floors(ridge, lipschitz)[0] == pytest.approx(excess / 2, rel=0.02)


@pytest.mark.parametrize(
    ("settings", "lipschitz", "slack", "floors"),
    [
        ({}, 1, 0, [0, 0, 0]),
        ({"target": "flat"}, 0.1, 0, [0, 0, 0]),
        ({}, 2, -0.05, [0, 0.05, 0.05]),
        ({}, 0.5, 0.1, [0.15, 0.2, 0.2]),
        ({"design": "holed"}, 2, 0, [0.1, 0.3, 0.1]),
    ],
)
def test_other_floors(settings, lipschitz, slack, floors):
    assert error_floors(problem(**settings), lipschitz, slack) == pytest.approx(floors, rel=1e-3)


@pytest.mark.parametrize(("allowance", "floor"), [(0.9, 0.5), (1, 0), (1.1, 0.05), (3, 0.3)])
def test_lackis_floor(allowance, floor):
    assert lacki_floor(problem(), allowance) == pytest.approx(floor, rel=1e-3)


@pytest.mark.parametrize("eta", [0.5, 1, 2, 4])
@pytest.mark.parametrize("shift", [0.05, 0.9])
def test_the_hellinger_distance_is_one_less_the_affinity(eta, shift):
    def density(e):
        return eta / 2 * (1 - abs(e)) ** (eta - 1)

    affinity = quad(
        lambda e: np.sqrt(density(e) * density(e - shift)), shift - 1, 1, points=[0, shift]
    )
    assert squared_hellinger(np.array([shift]), eta) == pytest.approx(1 - affinity[0], rel=1e-3)


def test_le_cams_bound_under_uniform_noise():
    """A cone of height δ and slope 1 takes δ² from the affinity, if the noise has width 1."""
    heights = np.linspace(0, 0.1, 10**5)
    plain = (heights / 2 * (1 - np.sqrt(1 - (1 - heights**2) ** 2000))).max()
    assert least_error(np.array([1000]), Space(1), 1, 0.5, 1) == pytest.approx(plain, rel=1e-3)


@pytest.mark.parametrize(("d", "alpha"), [(1, 1), (2, 0.5)])
@pytest.mark.parametrize("eta", [0.5, 1, 4])
def test_the_lower_bounds_exponent_stops_at_an_eta_of_2(d, alpha, eta):
    first, last = least_error(np.array([1e8, 1e11]), Space(d, alpha=alpha), eta, 0.5, 1)
    assert np.log10(first / last) / 3 == pytest.approx(alpha / (d + min(eta, 2) * alpha), abs=0.003)


@pytest.mark.parametrize(("target", "share"), [("ripple", 0.95), ("rough", 0.7)])
def test_the_floor_of_a_ridge_is_the_same_in_any_dimension(target, share):
    line, cube = problem(target=target), problem(target=target, d=4)
    lipschitz = share * line.target.lipschitz
    assert error_floors(cube, lipschitz) == pytest.approx(error_floors(line, lipschitz), rel=0.02)
