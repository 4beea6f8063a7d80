"""The laws against closed forms, and against plain simulations that share no code with them."""

import math

import formulas
import numpy as np
import pytest
from scipy import stats

from liplearn import samples_needed
from liplearn.theory.gaps import GapLaw, ball_volume, mean_error
from liplearn.theory.suprema import sup_gap


def power_law(d=1, p=np.inf, alpha=1, eta=1, slope=0.0):
    """L = 2 and a noise bound of 1/2."""
    return GapLaw(d, p, alpha, eta, 2, 0.5 * 0.5**-eta, slope)


def heights_above_the_bound(rng, shape, eta, bound=0.5):
    return bound + rng.choice([-1, 1], shape) * bound * (1 - rng.random(shape) ** (1 / eta))


@pytest.mark.parametrize(("d", "p", "volume"), [(2, 2, np.pi), (3, 1, 4 / 3), (3, np.inf, 8)])
def test_the_volume_of_a_ball(d, p, volume):
    assert ball_volume(d, p) == pytest.approx(volume)


@pytest.mark.parametrize("d", [1, 2, 3, 5])
@pytest.mark.parametrize("slope", [0.1, 1.9])
def test_a_euclidean_cone_on_a_slope_has_an_ellipsoid_for_its_base(d, slope):
    closed_form = ball_volume(d, 2) * 2 / (4 - slope**2) ** ((d + 1) / 2)
    assert power_law(d, 2, slope=slope).volume() == pytest.approx(closed_form)


@pytest.mark.parametrize(
    ("d", "p", "alpha", "eta", "slope"),
    [(1, 2, 1, 0.5, 1), (1, 2, 0.5, 2, 0), (2, 1, 1, 1, 1), (2, np.inf, 1, 2, 1), (3, 3, 1, 1, 0)],
)
def test_the_gaps_at_a_point_follow_their_law(d, p, alpha, eta, slope):
    rng, n, law = np.random.default_rng(0), 1500, power_law(d, p, alpha, eta, slope)
    offsets = rng.random((1500, n, d)) - 0.5
    heights = heights_above_the_bound(rng, (1500, n), eta)
    cones, rise = 2 * np.linalg.norm(offsets, p, axis=2) ** alpha, slope * offsets[..., 0]
    upper, lower = (heights + rise + cones).min(axis=1), (1 - heights - rise + cones).min(axis=1)
    assert stats.kstest(law.cdf(upper, n), "uniform").pvalue > 0.001
    assert stats.kstest(law._replace(tail=1.3 * law.tail).cdf(upper, n), "uniform").pvalue < 0.001
    assert lower.mean() == pytest.approx(law.mean(n), rel=0.05)
    assert abs(upper - lower).mean() / 2 == pytest.approx(mean_error(law, law, n), rel=0.07)


def test_the_mean_error_under_unequal_tails_is_that_of_two_weibull_draws():
    upper, lower = power_law(), power_law()._replace(tail=16)
    draws = np.random.default_rng(1).weibull(2, (2, 10**5))
    errors = abs(upper.scale(100) * draws[0] - lower.scale(100) * draws[1]) / 2
    assert mean_error(upper, lower, 100) == pytest.approx(errors.mean(), rel=0.01)


def plain_sup_gaps(runs, n, d, p=np.inf, alpha=1, eta=1, lipschitz=2, bound=0.5, under=np.inf):
    rng, axis = np.random.default_rng(2), np.linspace(0, 1, 1001 if d == 1 else 61)
    points = np.stack(np.meshgrid(*[axis] * d), -1).reshape(-1, d)
    for _ in range(runs):
        X, y = rng.random((n, d)), heights_above_the_bound(rng, n, eta, bound)
        low = y <= max(under, y.min())  # the others cannot bring a gap under that
        yield formulas.envelopes(X[low], y[low], points, lipschitz, p=p, alpha=alpha)[0].max()


@pytest.mark.parametrize(
    ("settings", "n"),
    [({"d": 1}, 1000), ({"d": 1, "eta": 3}, 1000), ({"d": 2}, 500), ({"d": 2, "p": 2}, 1000)],
    ids=str,
)
def test_the_mean_sup_gap_follows_its_law(settings, n):
    predicted = sup_gap(power_law(**settings), n).mean
    measured = np.mean(list(plain_sup_gaps(30, n, under=1.6 * predicted, **settings)))
    # The limit of Penrose and Higgs is neared more slowly.
    assert measured == pytest.approx(predicted, rel=0.1 if "p" in settings else 0.06)


@pytest.mark.parametrize("settings", [{"slope": 1}, {"d": 2, "p": 1}, {"d": 2, "p": 2, "eta": 2}])
def test_no_law_is_made_up_for_other_settings(settings):
    assert sup_gap(power_law(**settings), 1000) is None


@pytest.mark.parametrize(("d", "eta", "alpha"), [(1, 1, 1), (2, 0.5, 1), (3, 4, 0.5), (6, 2, 1)])
@pytest.mark.parametrize("confidence", [0.5, 0.999])
def test_samples_needed_inverts_the_law_that_the_study_tests(d, eta, alpha, confidence):
    n = samples_needed(0.01, 2, 0.5, d, eta, alpha, confidence)
    law = sup_gap(power_law(d, np.inf, alpha, eta), float(n))
    assert -math.log(np.interp(0.01, *law)) == pytest.approx(-math.log(confidence), rel=2e-3)


@pytest.mark.parametrize(
    ("gap", "lipschitz", "bound", "eta"),
    [(0.2, 2, 0.5, 1), (0.1, 2, 0.01, 1), (0.1, 2, 0.07, 3), (0.1, 2, 0, 1), (0.05, 0.2, 1, 0.5)],
)
def test_that_many_samples_meet_the_gap_as_often_as_promised(gap, lipschitz, bound, eta):
    n = samples_needed(gap, lipschitz, bound, eta=eta, confidence=0.8)
    gaps = plain_sup_gaps(400, n, 1, eta=eta, lipschitz=lipschitz, bound=bound, under=gap)
    assert 0.74 < np.mean(np.array(list(gaps)) <= gap) < 0.9


def test_a_gap_that_any_one_sample_meets_needs_one():
    assert samples_needed(3, lipschitz=2, noise_bound=0.5, d=3) == 1


@pytest.mark.parametrize(
    "bad",
    [
        *({"gap": value} for value in [0, np.inf, np.nan, "1", [1]]),
        *({"d": value} for value in [0, 1.5, True, 51]),
        {"lipschitz": -1},
        {"noise_bound": -0.1},
        {"eta": 0},
        {"alpha": 1.1},
        {"confidence": 95},
    ],
    ids=str,
)
def test_samples_needed_names_a_bad_argument(bad):
    with pytest.raises(ValueError, match=f"^{next(iter(bad))} must be"):
        samples_needed(**{"gap": 0.1, "lipschitz": 1, "noise_bound": 0.5} | bad)


def test_an_astronomical_answer_is_refused():
    with pytest.raises(ValueError, match="more than 1e290"):
        samples_needed(1e-9, 1, 0.5, d=50)


@pytest.mark.parametrize(("d", "p", "eta"), [(3, np.inf, 1), (2, 2, 2), (1, 2, 0.5)])
def test_a_slope_widens_a_holder_cone_as_a_plain_count_says(d, p, eta):
    rng, gap, law = np.random.default_rng(0), 0.45, power_law(d, p, 0.5, eta, slope=1)
    offsets = rng.uniform(-0.1, 0.1, (10**6, d))
    depths = gap - offsets[:, 0] - 2 * np.linalg.norm(offsets, p, axis=1) ** 0.5
    chance = 0.2**d * np.mean(law.tail * depths.clip(0) ** eta)
    assert law.cdf(np.array(gap), 1 / chance) == pytest.approx(1 - 1 / np.e, rel=0.01)


def test_the_integrated_mean_is_the_closed_form_as_the_slope_vanishes():
    n, flat = np.array([1e3, 1e9]), power_law(2, alpha=0.5)
    assert flat._replace(slope=1e-9).mean(n) == pytest.approx(flat.mean(n), rel=1e-5)


def test_a_torus_has_no_law_for_its_sup_gap():
    assert sup_gap(power_law(2)._replace(periodic=True), 1e4) is None


def test_no_more_samples_are_needed_than_give_one_that_serves_the_whole_cube():
    assert samples_needed(0.3, 0.2, 0.5, d=20) == math.ceil(math.log(0.05) / math.log(0.9))
