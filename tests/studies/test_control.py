import loops
import numpy as np
import pytest
from scipy.optimize import brentq

from liplearn.pipeline.config import ConfigError, load_config
from liplearn.studies import figure_names
from liplearn.studies.control import figures
from liplearn.studies.control.claims import facts
from liplearn.studies.control.settings import Case, Settings
from liplearn.studies.control.simulation import simulate

STEPS = 1100  # past the end of the first stretch
OFF_REST = {"name": "constant", "value": 1e-6}


def second_order(drift, start, period, gains, input_gain):
    def step(state, positions, estimate):
        now, then, later = positions[:, 0]
        wanted = np.array([now, (then - now) / period])
        feedforward = (later - 2 * then + now) / period**2
        control = (feedforward + gains @ (wanted - state) - estimate[0]) / input_gain
        following = state + period * np.array([state[1], drift(state)[0] + input_gain * control])
        return following, np.array([then, (later - then) / period]) - following

    return drift, start, step


def wing_rock(state):
    roll, rate = state
    basis = [1, roll, rate, abs(roll) * rate, abs(rate) * rate, roll**3]
    return np.array([np.dot([0.8, 0.2314, 0.6918, -0.6245, 0.0095, 0.0214], basis)])


def contraction():
    fixed_point = brentq(lambda z: 0.25 + 0.5 * np.tanh(z) - z, 0, 1)

    def drift(x):
        return np.array([np.cos(x[0]) + np.sin(x[1]), np.cos(x[1]) + np.sin(x[0])])

    def step(state, positions, estimate):
        error = positions[0] - state
        control = positions[1] - 0.25 - 0.5 * np.tanh([error[1], error[0]]) - estimate
        following = drift(state) + control
        return following, positions[1] - following - fixed_point

    return drift, (2, -1), step


PLAIN = {
    "pendulum": (
        {"plant": {"name": "pendulum", "k1": 2, "k2": 3}, "reference": "sine"},
        second_order(lambda x: -np.sin(x[:1]) - x[1], (-2, -1), 0.1, np.array([2, 3]), 1),
    ),
    "wing_rock": (
        {"plant": "wing_rock", "reference": "sine", "noise": "asymmetric"},
        second_order(wing_rock, (0, 0), 0.05, np.array([1.2, 1.2]), 3),
    ),
    "contraction": (
        {"plant": {"name": "contraction", "offset": 0.25}, "reference": "uniform"},
        contraction(),
    ),
    "rotors": (
        {"plant": {"name": "rotors", "offset": 0.25}, "reference": {"name": "uniform", "bound": 3}},
        contraction(),
    ),
}


def plain_loop(case, plant, learner, seed):
    """One trial, one step at a time. Returns the tracking and the prediction errors."""
    drift, state, step = plant
    state, law = np.array(state, float), case.noise.build()
    outputs = len(drift(state))
    for_signal, for_noise = loops.streams(seed)
    if case.reference.name == "uniform":
        positions = case.signal().bound * for_signal.uniform(-1, 1, (STEPS + 2, outputs))
    else:
        positions = np.sin(0.05 * np.arange(STEPS + 2))[:, None]
    constants = (0, 2, law.high - law.low) if learner == "lacki" else (case.constant(), 2)
    model = loops.PlainLearner(STEPS, 2, outputs, *constants)
    errors = []
    for n in range(STEPS):
        truth = drift(state)
        if learner in ["true_dynamics", "no_learning"]:
            estimate = truth * (learner == "true_dynamics")
        else:
            observed = truth + law.draw(for_noise, outputs) - (law.low + law.high) / 2
            seen = np.angle(np.exp(1j * state)) if case.plant.name == "rotors" else state
            estimate = model.step(seen, observed).mean(axis=0)
        state, error = step(state, positions[n : n + 3], estimate)
        errors.append([abs(error).sum(), abs(truth - estimate).sum()])
    return np.transpose(errors)


@pytest.mark.parametrize(("settings", "plant"), PLAIN.values(), ids=PLAIN)
def test_the_fast_loop_matches_a_plain_one(settings, plant):
    case = Case(**settings, steps=STEPS)
    fast = simulate(case, loops.SEEDS).isel(replicate=1)
    for learner in case.learners:
        plain = plain_loop(case, plant, learner, loops.SEEDS[1])
        # Without learning the contraction plant is chaotic, and soon magnifies rounding.
        is_chaotic = not case.plant.build().is_linear and learner == "no_learning"
        sizes = [n for n in case.sizes() if n <= 100 or not is_chaotic]
        for name, errors in zip(["tracking_error", "prediction_error"], plain, strict=True):
            expected = loops.window_means(errors, sizes)
            np.testing.assert_allclose(
                fast[name].sel(learner=learner, n=sizes), expected, 1e-6, 1e-10
            )


@pytest.mark.parametrize("name", ["pendulum", "contraction-random"])
def test_a_trial_does_not_depend_on_its_batch(name):
    loops.assert_independent_of_batching("control", Settings(steps=STEPS).all_cases[name])


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    cases = {
        "diverging": {"role": "control", "plant": {"name": "pendulum", "k1": 2000}},
        "too-far": {"plant": "wing_rock", "reference": {"name": "constant", "value": 4.5}},
        "too-strong": {"control_limit": 1},
        "broken-law": {
            "plant": "pendulum_as_printed",
            "reference": {"name": "constant", "value": 1e-4},
        },
        "barely-small": {"role": "extension", "lipschitz": 1.41},
        "barely-unstable": {"role": "extension", "plant": {"name": "pendulum", "k1": 10.001}},
        "slow": {"plant": {"name": "pendulum", "k1": 0.01}, "reference": OFF_REST},
    }
    section = {"steps": 2000, "replicates": 6, "cases": cases}
    return loops.results_of("control", section, tmp_path_factory.mktemp("control"))


@pytest.fixture(scope="module")
def claims(results):
    return loops.claims_of(results)


def test_built_in_tests_are_supported_and_controls_are_contradicted(claims):
    claims = claims[claims["case"].isin(Settings().grid())]
    verdicts = claims.groupby(["role", "claim"])["verdict"].agg(set)
    for theorem in ["Theorem 19", "Corollary 21"]:
        assert verdicts["test", theorem] == {"supported"}
        assert verdicts["control", theorem] == {"contradicted"}
    assert verdicts["test", "Theorem 24"] == {"inconclusive"}  # too short to measure Definition 10
    assert verdicts["control", "Theorem 24"] == {"contradicted"}
    assert "control" not in set(claims[claims["case"] == "pendulum"]["role"])


def test_built_in_loops_keep_their_identities(results):
    names = [name for name, case in Settings().grid().items() if case.role == "test"]
    runs = results.sel(case=names, learner="interpolation").max("replicate")
    assert (runs["recursion_residual"] < 1e-14).all()
    assert (runs["largest_control"] <= runs["control_limit"]).all()
    assert (runs["largest_state"] <= runs["region"]).all()


@pytest.mark.parametrize(
    ("name", "learner", "verdict", "note"),
    [
        ("rotors-0.9L", "interpolation", "contradicted", "f leaves the bounds"),
        ("broken-law", "interpolation", "contradicted", "the error leaves its recursion"),
        ("too-far", "interpolation", "inconclusive", "region"),
        ("too-strong", "interpolation", "inconclusive", "control_limit"),
        ("barely-small", "interpolation", "inconclusive", "below the plant's constant"),
        ("slow", "no learning", "inconclusive", "the drift is not 0"),
    ],
)
def test_a_falling_error_does_not_pass_a_near_miss(claims, name, learner, verdict, note):
    rows = claims[(claims["case"] == name) & (claims["quantity"] == f"tracking error, {learner}")]
    row = rows.query("rule == 'vanishes'").squeeze()
    assert row["ci_low"] > row["predicted"]
    assert row["verdict"] == verdict
    assert note in row["note"]


def test_a_barely_unstable_loop_is_not_supported(claims):
    rows = claims.query("case == 'barely-unstable' and claim == 'Corollary 21'")
    assert set(rows["verdict"]) <= {"contradicted", "inconclusive"}
    assert len(rows)


def test_the_rate_is_supported_only_where_the_state_meets_definition_10(tmp_path):
    common = {"regular_sampling": True, "lipschitz": 3, "learners": ["interpolation"]}
    cases = {
        "angles": {"plant": "rotors", "reference": {"name": "uniform", "bound": np.pi}, **common},
        "blurred": {"plant": "contraction", "reference": "uniform", **common},
    }
    section = {"steps": 30_000, "replicates": 6, "include": [], "cases": cases}
    claims = loops.claims_of(loops.results_of("control", section, tmp_path))
    verdicts = claims.set_index(["claim", "case"])["verdict"]
    assert verdicts["Definition 10"].to_dict() == {"angles": "supported", "blurred": "contradicted"}
    assert verdicts["Theorem 24"].to_dict() == {"angles": "supported", "blurred": "inconclusive"}
    assert "Definition 10" in claims["note"].iloc[-1]


def test_errors_stall_where_the_equations_say(results):
    last = {name: known["last_error"] for name, known in facts(results).items()}
    assert last["pendulum"]["no_learning"] < 1e-10 < last["pendulum"]["interpolation"]
    assert last["pendulum-as-printed"]["interpolation"] == pytest.approx(2 * np.pi, rel=0.01)
    dottie = brentq(lambda z: np.cos(z) - z, 0, 1)
    assert last["pendulum-horizontal"]["no_learning"] == pytest.approx(dottie)


def test_a_diverged_run_is_infinite_and_contradicts(results, claims):
    case = results.sel(case="diverging")
    assert np.isinf(case["tracking_error"].sel(n=2000)).all()
    assert np.isinf(case["largest_control"]).all()
    assert (
        case[["tracking_error", "prediction_error", "example_state"]]
        .notnull()
        .all()
        .to_dataarray()
        .all()
    )
    (row,) = claims.query("case == 'diverging'").itertuples()
    assert (row.verdict, row.note) == ("contradicted", "6 of 6 runs diverged")


def test_figure_4_has_a_small_error_at_step_1000(tmp_path):
    results = loops.results_of("control", {"steps": 1000, "include": ["pendulum"]}, tmp_path)
    errors = results["trial_error"].sel(case="pendulum")
    assert errors.sizes["replicate"] == 30
    np.testing.assert_allclose(errors.sel(step=0), 2 * np.pi + 3)
    assert 0.01 < facts(results)["pendulum"]["trials"]["measured"] < 0.05


def test_the_portrait_shows_the_error_of_the_examples_model():
    case = Case(steps=1000, lipschitz=11, learners=["interpolation"])
    batch = simulate(case, loops.SEEDS[:1])
    states = batch["example_state"].values[:-1, :, 0]
    noise = case.noise.build().draw(loops.streams(loops.SEEDS[0])[1], 1000)
    observed = -np.sin(states[:, 0]) - states[:, 1] + noise
    cell = batch.isel(row=5, column=30)
    point = np.array([cell["portrait_x"], cell["portrait_y"]])
    estimate = np.mean(loops.formulas.envelopes(states, observed, [point], 11))
    assert cell["model_error"] == pytest.approx(abs(-np.sin(point[0]) - point[1] - estimate))


@pytest.mark.parametrize("name", figure_names("control"))
@pytest.mark.parametrize("cases", [["diverging"], ["pendulum", "contraction-random"]])
def test_figures_cope_with_any_cases(results, name, cases):
    _, table = getattr(figures, name)(results.sel(case=cases), None)
    is_empty = cases == ["diverging"] and name in ["control_pendulum", "control_portraits"]
    assert ("note" in table) == is_empty
    assert len(table)


def test_the_documented_plant_is_judged_like_the_others(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    section = loops.documented_section("control", tmp_path) | {"replicates": 4}
    assert Settings(**section).all_cases["cart"].modules() == ["my_plants"]
    claims = loops.claims_of(loops.results_of("control", section, tmp_path))
    assert ((claims["verdict"] == "supported") == (claims["role"] != "control")).all()
    assert set(claims["role"]) == {"test", "extension", "control"}


FAULTY = """
from liplearn.problems.plants import Pendulum

class Misshapen(Pendulum):
    def drift(self, state):
        return state

class Undefined(Pendulum):
    def acceleration(self, position, velocity):
        return position**0.5

class Unstated(Pendulum):
    lipschitz = None
"""


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ({"steps": 1e8}, "steps"),
        ({"plant": "pendulm"}, "plant"),
        ({"plant": {"name": "pendulum", "k3": 1}}, "plant.*k3"),
        ({"plant": {"name": "contraction", "contraction": 1}}, "plant.*contraction"),
        ({"plant": {"name": "pendulum", "k1": 20}}, "role.*grow by 1.049"),
        ({"plant": "faulty_plants:Misshapen"}, "plant.*trial step"),
        ({"plant": "faulty_plants:Undefined"}, "plant.*not finite"),
        ({"plant": "faulty_plants:Unstated"}, "plant"),
        ({"reference": {"name": "sine", "amplitude": "big"}}, "reference"),
        ({"reference": {"name": "uniform", "bound": 0}}, "reference.*bound"),
        ({"noise": {"name": "power", "bound": -1}}, "noise.*bound"),
        ({"noise": "laplace"}, "noise.*bounded"),
        ({"lipschitz": 1}, "lipschitz"),
        ({"learners": ["lacki"]}, "learners"),
        ({"regular_sampling": True}, "regular_sampling"),
    ],
)
def test_a_bad_case_is_refused_by_its_key(case, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "faulty_plants.py").write_text(FAULTY)
    with pytest.raises(ConfigError, match=f"control.cases.bad.*{message}"):
        load_config({"control": {"cases": {"bad": case}}})
