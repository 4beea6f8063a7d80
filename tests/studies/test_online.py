import loops
import numpy as np
import pytest

from liplearn.pipeline.config import ConfigError, load_config
from liplearn.studies.online.claims import facts
from liplearn.studies.online.figures import online_errors
from liplearn.studies.online.settings import Case
from liplearn.studies.online.simulation import simulate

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
    errors, widths, lacki_errors = [], [], []
    for _ in range(STEPS):
        u.append(for_input.uniform(-1, 1, 2))
        memory = 0.4 * np.sin(2.5 * np.array(y[-3:])).mean(axis=0)[::-1]
        f, x = np.clip(memory + np.mean(u[-2:], axis=0), -0.5, 0.5), np.ravel(y[-3:] + u[-2:])
        y.append(f + WIDE.noise.build().draw(for_noise, 2))
        upper, lower = fixed.step(x, y[-1]) - [[-0.2], [0.8]]
        errors.append(abs(f - (upper + lower) / 2).sum())
        widths.append((upper - lower).sum())
        lacki_errors.append(abs(f - lacki.step(x, y[-1]).mean(axis=0) + 0.3).sum())

    fast = simulate(WIDE, loops.SEEDS).isel(replicate=1)
    pairs = [(fast["error_moment"].sel(moment=p), np.power(errors, p)) for p in [1, 2, 4]]
    for measured, plain in [*pairs, (fast["width"], widths), (fast["lacki_error"], lacki_errors)]:
        np.testing.assert_allclose(measured, loops.window_means(plain, WIDE.sizes()))
    assert fast["lacki_constant"] == pytest.approx(lacki.lipschitz.max())


def test_a_trial_does_not_depend_on_its_batch():
    loops.assert_independent_of_batching("online", WIDE)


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
        "far-too-small": {"role": "control", "lipschitz_factor": 0.1, "lacki": True},
    }
    include = ["random", "constant", "cliff", "lags", "two-outputs", "two-outputs-constant"]
    section = {"steps": 5000, "replicates": 6, "include": include, "cases": cases}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        return loops.results_of("online", section, folder)


def test_each_corollary_is_supported_with_its_own_exponent(results):
    tests = loops.claims_of(results).query("role == 'test'")
    assert set(tests["verdict"]) == {"supported"}
    assert set(tests["claim"]) == {f"Corollary {number}" for number in [9, 11, 18, 23]}
    rates = tests.query("rule == 'rate'").set_index("claim")["predicted"].to_dict()
    assert rates == pytest.approx({"Corollary 11": 1 / 3, "Corollary 23": 1 / 5})
    slopes = tests.query("case == 'random' and rule == 'vanishes'")["measured"]
    np.testing.assert_allclose(slopes, 1 / 3, atol=0.06)  # so each moment was fitted as a root


def test_a_small_constant_contradicts_and_fails_the_checks(results):
    claims = loops.claims_of(results).query("case == 'far-too-small'").set_index("quantity")
    assert "supported" not in set(claims.query("role == 'control'")["verdict"])
    assert claims["note"]["width of the bounds"].startswith("the bounds cross")
    assert claims["verdict"]["error beyond the width"] == "contradicted"


def test_lacki_is_consistent_although_its_constant_stalls(results):
    assert facts(results)["lacki_constants"]["cliff"] < 10 / 4
    claims = loops.claims_of(results).query("case == 'cliff' and claim == 'LACKI online'")
    assert list(claims["verdict"]) == ["supported"] * 2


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
    assert list(claims.query("case == 'mine'")["verdict"]) == ["supported"] * 6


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
    ],
)
def test_a_bad_case_is_refused_by_its_key(case, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own_systems.py").write_text(OWN)
    with pytest.raises(ConfigError, match=f"online.cases.bad.*{message}"):
        load_config({"online": {"cases": {"bad": case}}})
