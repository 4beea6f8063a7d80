from fractions import Fraction
from itertools import product

import loops
import numpy as np
import pytest

from liplearn.envelopes.metric import Metric
from liplearn.pipeline.config import ConfigError, load_config
from liplearn.problems.noise import Asymmetric, Power
from liplearn.simulation.witness import Witness
from liplearn.studies.online.claims import facts
from liplearn.studies.online.figures import online_counterexample, online_errors
from liplearn.studies.online.settings import HORIZONS, Case, Settings
from liplearn.studies.online.simulation import simulate
from liplearn.theory.online import nearest_neighbour_error, tent_error

STEPS = 1100  # past the end of the first stretch
WIDE = Case(
    system={"name": "saturating", "lags": 3, "input_lags": 1, "outputs": 2},
    noise="asymmetric",
    lipschitz_factor=1.5,
    lacki=True,
    steps=STEPS,
)


def test_the_fast_loop_matches_a_plain_one():
    for_input, for_noise = loops.streams(loops.SEEDS[1])
    y, u = [np.zeros(2)] * 3, [for_input.uniform(-1, 1, 2)]
    fixed = loops.PlainLearner(STEPS, 10, 2, 3, np.inf)
    lacki = loops.PlainLearner(STEPS, 10, 2, 0, np.inf, allowance=1)
    best = loops.PlainLearner(STEPS, 10, 2, 2, np.inf)
    errors, widths, lacki_errors, escapes, lacki_escapes = [], [], [], [], []
    for _ in range(STEPS):
        u.append(for_input.uniform(-1, 1, 2))
        memory = 0.4 * np.sin(2.5 * np.array(y[-3:])).mean(axis=0)[::-1]
        f, x = np.clip(memory + np.mean(u[-2:], axis=0), -0.5, 0.5), np.ravel(y[-3:] + u[-2:])
        y.append(f + WIDE.noise.build().draw(for_noise, 2))
        upper, lower = fixed.step(x, y[-1]) - [[-0.2], [0.8]]
        errors.append(abs(f - (upper + lower) / 2).sum())
        widths.append((upper - lower).sum())
        escapes.append(max(*(f - upper), *(lower - f)))
        prediction = lacki.step(x, y[-1]).mean(axis=0) - 0.3
        lacki_errors.append(abs(f - prediction).sum())
        upper, lower = best.step(x, y[-1]) - [[-0.2], [0.8]]
        lacki_escapes.append(max(*(prediction - upper), *(lower - prediction)))

    fast = simulate(WIDE, loops.SEEDS).isel(replicate=1)
    pairs = [(fast["error_moment"].sel(moment=p), np.power(errors, p)) for p in [1, 2, 4]]
    for measured, plain in [*pairs, (fast["width"], widths), (fast["lacki_error"], lacki_errors)]:
        np.testing.assert_allclose(measured, loops.window_means(plain, WIDE.sizes()))
    assert fast["lacki_constant"] == pytest.approx(lacki.lipschitz.max())
    assert fast["escape"] == pytest.approx(max(escapes[1:]))
    assert fast["lacki_escape"] == pytest.approx(max(lacki_escapes[1:]))


@pytest.mark.parametrize("case", [WIDE, Settings().grid()["tent"]], ids=["wide", "tent"])
def test_a_trial_does_not_depend_on_its_batch(case):
    loops.assert_independent_of_batching("online", case)


def tent_errors(horizon, noises, noisy_state):
    """Definition 1 on the counterexample, with no rounding anywhere."""
    half, state, samples, errors = Fraction(1, 2), Fraction(0), [], []
    for noise in map(Fraction, noises):
        f = Fraction(1, 4 * (2**horizon - 1)) + 2 * abs(state - round(state / half) * half)
        ceiling = min((y + 2 * abs(state - x) for x, y in samples), default=0)
        floor = max((y - 2 * abs(state - x) for x, y in samples), default=0)
        errors.append(abs(f - (ceiling + floor) / 2))
        samples.append((state, f + noise))
        state = f + noise * noisy_state
    return errors


def test_the_reports_example_is_right():
    assert tent_errors(3, [-0.5, 0.5, 0.5, 0.5], noisy_state=False)[3] == Fraction(15 - 7, 28)


@pytest.mark.parametrize("name", ["tent", "tent-observed"])
def test_the_counterexample_matches_fractions_past_the_reach_of_floats(name):
    case = Settings().grid()[name]
    fast = simulate(case, loops.SEEDS[:1]).isel(replicate=0)
    noises = case.noise.build().draw(loops.streams(loops.SEEDS[0])[1], 101)
    plain = {
        n: np.array(tent_errors(n, noises[: max(n, 18) + 1], name == "tent"), float)
        for n in HORIZONS[:5]
    }
    for n, errors in plain.items():
        assert fast["horizon_error"].sel(horizon=n) == pytest.approx(errors[n])
        assert errors[n] >= 0.25
    worst = max(errors[1:19].mean() for errors in plain.values())
    assert fast["time_average"].sel(horizon=18) == pytest.approx(worst)


@pytest.mark.parametrize("noisy_state", [True, False])
def test_the_counterexamples_limit_is_the_mean_over_all_noises(noisy_state):
    """The first steps bring the state near its trough, with both noises on each side."""
    opening = [0.5, 0.5, -0.5, -0.5, 0.5]
    errors = [
        tent_errors(11, [*opening, *noises, 0.5], noisy_state)[11]
        for noises in product([-0.5, 0.5], repeat=6)
    ]
    assert float(np.mean(errors)) == pytest.approx(tent_error(noisy_state), abs=2e-3)


def test_one_noisy_sample_has_the_mean_error_of_its_law():
    assert nearest_neighbour_error(Power(0.5, eta=2)) == pytest.approx(0.5 / 3, rel=1e-4)
    assert nearest_neighbour_error(Asymmetric(-0.2, 0.8)) == pytest.approx(0.3625, rel=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_lacki_stays_between_the_bounds_of_the_true_constant_on_any_path(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(scale=0.1, size=(400, 2, 10)).cumsum(axis=0).round(seed)  # so some repeat
    y = 3 * abs(np.sin(X[:, :1])) + rng.choice([-0.2, 0.2, 0.05], (400, 1, 10))
    metric = Metric(2, p=1 + seed, alpha=1)
    escapes = {}
    for allowance in [0.4, 0.2]:
        witness = Witness(metric, np.full((10, 1), 3), 0.4)
        predictions = metric.learners(np.zeros((10, 1)), allowance).replay(X, y).mean(axis=0)
        witness.watch(X, y, predictions)
        escapes[allowance] = witness.escape.max()
    assert escapes[0.4] < 1e-12
    assert escapes[0.2] > 0.01 or seed == 0  # on whole numbers no two inputs are close


OWN = """
from liplearn.problems.systems import System

class Exploding(System):
    lipschitz = 3.0

    def __call__(self, past, inputs):
        return 3 * past[-1]

class Misshapen(Exploding):
    def __call__(self, past, inputs):
        return past[-1].T
"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("online")
    (folder / "own_systems.py").write_text(OWN)
    cases = {
        "exploding": {"role": "control", "system": "own_systems:Exploding", "lacki": True},
        "far-too-small": {"role": "extension", "lipschitz_factor": 0.1, "lacki": True},
        "0.999L": {"role": "extension", "lipschitz_factor": 0.999},
        "1.001lambda": {"role": "extension", "lacki": True, "allowance_factor": 1.001},
    }
    include = ["random*", "eta*", "cliff", "lags", "two-outputs", "*half-L", "0.75L", "*lambda"]
    section = {"steps": 5000, "replicates": 6, "include": include, "cases": cases}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        return loops.results_of("online", section, folder)


def test_each_corollary_is_supported_with_its_own_exponent(results):
    tests = loops.claims_of(results).query("role == 'test' and claim != 'Error floor'")
    assert set(tests["verdict"]) == {"supported"}
    assert set(tests["claim"]) == {f"Corollary {number}" for number in [9, 11, 18, 23]}
    rates = tests.query("rule == 'rate'").set_index("case")["predicted"].to_dict()
    exponents = {"random": 1 / 3, "random-1.1L": 1 / 3, "eta0.5": 2 / 5, "two-outputs": 1 / 5}
    assert rates == pytest.approx(exponents)
    slopes = tests.query("case == 'random' and rule == 'vanishes'")["measured"]
    np.testing.assert_allclose(slopes, 1 / 3, atol=0.06)  # so each moment was fitted as a root


def test_near_misses_are_contradicted_although_their_errors_fall(results):
    controls = loops.claims_of(results).query("role == 'control'")
    assert set(controls["verdict"]) == {"contradicted"}
    falling = controls.query("rule == 'vanishes' and ci_low > predicted and quantity < 'width'")
    assert {"0.75L", "two-outputs-half-L", "1.1lambda"} <= set(falling["case"])


def test_a_miss_too_near_to_see_is_not_supported_in_any_role(results):
    claims = loops.claims_of(results).query("case in ['0.999L', '1.001lambda']")
    assert len(claims) == 5
    assert set(claims["verdict"]) == {"inconclusive"}


def test_results_without_escapes_are_judged_on_crossed_bounds(results):
    claims = loops.claims_of(results.sel(case=["0.75L"]).drop_vars("escape"))
    assert claims["note"].str.startswith("the bounds cross").all()


def test_lacki_does_not_depend_on_the_constant_of_its_case(results):
    claims = loops.claims_of(results).query("case == 'far-too-small'")
    assert ((claims["verdict"] == "supported") == (claims["claim"] == "LACKI online")).all()


def test_too_small_a_lambda_leaves_the_error_of_one_sample(results):
    floors = loops.claims_of(results).query("claim == 'Error floor'").set_index("case")
    assert floors["measured"]["half-lambda"] == pytest.approx(0.25, rel=0.1)
    assert floors["note"]["0.9lambda"] == "yet to rise to it"


def test_the_printed_corollaries_fail_on_tent_maps_and_the_weaker_ones_hold(tmp_path):
    results = loops.results_of("online", {"include": ["tent*"]}, tmp_path)
    claims = loops.claims_of(results)
    printed = claims.query("role == 'counterexample'")
    assert list(printed["claim"]) == ["Corollary 9 as printed", "Corollary 18 as printed"]
    assert set(printed["verdict"]) == {"contradicted"}
    tests = claims.query("role == 'test'")
    assert set(tests["claim"]) == {"Corollary 9", "Corollary 18", "Error floor", "Time average"}
    assert set(tests["verdict"]) == {"supported"}
    table = online_counterexample(results, None).table
    assert table.query("quantity == 'horizon_error'")["mean"].min() > 0.25
    assert "note" in online_errors(results, None).table


def test_lacki_is_consistent_although_its_constant_stalls(results):
    assert facts(results)["lacki_constants"]["cliff"] < 10 / 4
    claims = loops.claims_of(results).query("case == 'cliff' and claim == 'LACKI online'")
    assert list(claims["verdict"]) == ["supported"]


def test_a_diverged_run_is_infinite_and_contradicts(results):
    assert np.isinf(results["error_moment"].sel(case="exploding", n=5000)).all()
    assert set(loops.claims_of(results).query("case == 'exploding'")["verdict"]) == {"contradicted"}


def test_the_figure_shows_roots_of_the_moments(results):
    _, table = online_errors(results.sel(case=["random", "exploding"]), None)
    shown = table.query("case == 'random' and quantity == 'moment 4'")["mean"]
    moments = results["error_moment"].sel(case="random", moment=4).mean("replicate")
    np.testing.assert_allclose(shown, moments**0.25)


def test_the_documented_system_is_judged_like_the_others(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    section = loops.documented_section("online", tmp_path)
    section["cases"]["long-memory"]["steps"] = 1000
    section |= {"include": [], "replicates": 4, "steps": 3000}
    claims = loops.claims_of(loops.results_of("online", section, tmp_path))
    assert list(claims.query("case == 'mine'")["verdict"]) == ["supported"] * 5


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ({"system": {"name": "saturating", "lags": 0}}, "system.*lags"),
        ({"system": {"name": "saturating", "lags": 1.5}}, "system.*lags"),
        ({"system": {"name": "saturating", "outputs": 10**12}}, "system.*limit"),
        ({"system": {"name": "saturating", "lags": 50}, "steps": 1e7}, "steps.*limit"),
        ({"system": "own_systems:Misshapen"}, "system.*trial step"),
        ({"input": {"name": "constant", "value": "nan"}}, "input.*not finite"),
        ({"input": {"name": "step_response", "damping": 2}}, "input.*damping"),
        ({"lipschitz_factor": 0.5}, "lipschitz_factor"),
        ({"allowance_factor": 2, "role": "control"}, "allowance_factor.*lacki"),
        ({"allowance_factor": 2, "lacki": True}, "allowance_factor.*test"),
        ({"system": "tent", "input": "constant"}, "noise.*two_point"),
        ({"system": "tent", "noise": "two_point"}, "input.*constant"),
        ({"system": {"name": "tent", "horizon": 10**9}}, "system.*horizon"),
        ({"system": {"name": "tent", "noisy_state": "maybe"}}, "system.*noisy_state"),
    ],
)
def test_a_bad_case_is_refused_by_its_key(case, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own_systems.py").write_text(OWN)
    with pytest.raises(ConfigError, match=f"online.cases.bad.*{message}"):
        load_config({"online": {"cases": {"bad": case}}})
