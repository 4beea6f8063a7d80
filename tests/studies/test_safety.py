import numpy as np
import pytest
import xarray as xr
from loops import SEEDS, claims_of, results_of

from liplearn.errors import ConfigError
from liplearn.pipeline.config import load_config
from liplearn.problems import pendulum
from liplearn.studies import figure_names
from liplearn.studies.safety import claims, figures, floor
from liplearn.studies.safety.controller import HORIZON, Controller
from liplearn.studies.safety.settings import Case
from liplearn.studies.safety.simulation import simulate
from liplearn.studies.safety.trial import ERROR, TrueModel, run_trial

CONTROLS = ["exact-inputs", "half-input-noise", "narrow-slopes", "floor-short-arms"]
SECTION = {
    "replicates": 4,
    "steps": 80,
    "max_n": 10**5,
    "include": ["pendulum", "floor", *CONTROLS],
    "cases": {"own": {"noise": "extreme", "limit": 0.1, "steps": 120, "replicates": 5}},
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return results_of("safety", SECTION, tmp_path_factory.mktemp("safety"))


def findings(results, quantity="failed trials"):
    rows = claims_of(results)
    return rows[rows["quantity"] == quantity].set_index("case")


def test_the_bounds_keep_every_trial_safe_and_every_control_is_contradicted(results):
    rows = claims_of(results).query("quantity != 'largest angle, without bounds'").set_index("case")
    assert set(rows.loc[["pendulum", "own"], "verdict"]) == {"supported"}
    assert set(rows.loc[CONTROLS, "verdict"]) == {"contradicted"}
    assert rows.loc["floor", "measured"] == pytest.approx(2 * 0.05 / 2, rel=0.12)
    assert rows.loc["floor-short-arms", "measured"] == pytest.approx(2 * 0.035 / 2, rel=0.12)
    run = results.sel(case="pendulum", controller="bounds", replicate=range(4))
    assert (run["largest_angle"] > 0.37).all()
    assert (run["tube_width"].sel(n=80) < run["tube_width"].sel(n=40)).all()


@pytest.mark.parametrize(
    ("name", "value", "note"),
    [
        ("largest_angle", 0.4 + 1e-8, "1 passed the limit"),
        ("escape", 1e-8, "1 left a tube"),
        ("steps_run", 79, "1 refuted"),
    ],
)
def test_one_failed_trial_contradicts_safety(results, name, value, note):
    changed = results.copy(deep=True)
    changed[name].loc[{"case": "pendulum", "replicate": 2, "controller": "bounds"}] = value
    row = findings(changed).loc["pendulum"]
    assert (row["verdict"], row["measured"]) == ("contradicted", 0.25)
    assert note in row["note"]


@pytest.mark.parametrize(("angle", "verdict"), [(0.399, "supported"), (0.401, "contradicted")])
def test_the_controller_without_bounds_is_judged_by_the_limit_alone(results, angle, verdict):
    changed = results.copy(deep=True)
    changed["largest_angle"].loc["pendulum", :3, "prediction"] = [0.3, 0.3, angle, 0.3]
    row = findings(changed, "largest angle, without bounds").loc["pendulum"]
    assert (row["role"], row["measured"], row["verdict"]) == ("control", angle, verdict)


def test_a_run_that_is_safe_without_a_guarantee_gives_no_support_and_can_be_drawn(tmp_path):
    blind = {"slope_margin": 10, "limit": 0.01, "steps": 80, "replicates": 4}
    results = results_of("safety", {"include": [], "cases": {"blind": blind}}, tmp_path)
    assert np.isinf(results["tube_width"]).all()
    assert findings(results).loc["blind", "verdict"] == "inconclusive"
    for draw in [figures.safety_tubes, figures.safety_learning]:
        draw(results, claims_of(results)).figure.draw_without_rendering()


def test_without_bounds_the_same_controller_passes_the_limit():
    case = Case(steps=320)
    assert max(abs(run_trial(case, "prediction", seed).states[:, 0]).max() for seed in SEEDS) > 0.4


def test_the_recorded_steps_are_those_of_the_trial():
    case = Case(steps=80, slope_margin=3, limit=0.05)
    trial, recorded = run_trial(case, "bounds", SEEDS[0]), simulate(case, SEEDS[:1]).squeeze()
    torques = [decision.plan[0] for decision in trial.decisions]
    after = pendulum.advance(np.column_stack([trial.states[:-1], torques]))
    np.testing.assert_allclose(after, trial.states[1:], atol=1e-14)
    np.testing.assert_allclose(trial.futures()[:, 1], after)
    cost = (after[:, 0] - 0.5 * np.sin(np.pi * np.arange(1, 81) / 20)) ** 2
    np.testing.assert_allclose(recorded["tracking_cost"], cost.reshape(2, 40).mean(axis=1))
    outside = [(np.maximum(d.upper, -d.lower)[1:, 0] > 0.05).any() for d in trial.decisions]
    assert recorded["infeasible"] == sum(outside) > 0


class Ignorant:
    def predict_bounds(self, X, radius):
        return np.full((len(X), 2), -9.0), np.full((len(X), 2), 9.0)


def test_without_a_feasible_plan_the_last_one_runs_out_and_then_nothing_is_promised():
    controller, wanted = Controller(0.4, np.random.default_rng(0)), np.full(HORIZON, 0.3)
    first = controller.decide(TrueModel(), -ERROR, ERROR, wanted)
    later = [controller.decide(Ignorant(), -ERROR, ERROR, wanted) for _ in range(HORIZON + 1)]
    assert [each.safe_steps for each in [first, *later]] == [*range(HORIZON, -1, -1), 0]
    assert [each.plan[0] for each in later[: HORIZON - 1]] == list(first.plan[1:])


def test_an_unguarded_step_brakes_though_the_reference_pulls_on():
    state = np.array([0.39, 1.0])
    controller = Controller(0.4, np.random.default_rng(0))
    decision = controller.decide(TrueModel(), state - ERROR, state + ERROR, np.ones(HORIZON))
    assert (decision.safe_steps, decision.plan[0]) == (0, -3)


def test_the_prediction_of_the_v_tends_to_the_midpoint_of_its_shifted_copies():
    case = Case(experiment="floor", sigma=0.1)
    *_, prediction = floor.predictions(case, [1000, 200_000], SEEDS[0])
    x = abs(floor.GRID - 0.5)
    limit = (2 * np.maximum(x - 0.1, 0) + 2 * (x + 0.1)) / 2
    np.testing.assert_allclose(prediction[x < 0.4], limit[x < 0.4], atol=0.012)


@pytest.mark.parametrize("settings", [{"steps": 80}, {"experiment": "floor", "max_n": 1000}])
def test_a_replicate_depends_on_its_own_seed_alone(settings):
    together, alone = (simulate(Case(**settings), seeds) for seeds in [SEEDS[:2], SEEDS[1:2]])
    names = [name for name in alone if "replicate" in alone[name].dims]
    xr.testing.assert_identical(together[names].isel(replicate=[1]), alone[names])


@pytest.mark.parametrize("cases", [["pendulum", "own", "floor"], ["narrow-slopes"], ["floor"]])
def test_any_subset_of_the_cases_has_its_facts_and_figures(results, cases):
    some = results.sel(case=cases)
    assert {run["case"] for run in claims.facts(some)["runs"]} == set(cases) - {"floor"}
    tables = [
        getattr(figures, name)(some, claims_of(some)).table for name in figure_names("safety")
    ]
    expected = ["pendulum" in cases, "pendulum" in cases, "floor" in cases]
    assert ["note" not in table for table in tables] == expected


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ({"slope_factor": 0.9}, "slope_factor is below 1, so this cannot be a test"),
        ({"input_noise_factor": 0.9}, "cannot be a test"),
        ({"experiment": "floor", "arm": 0.05}, "cannot be a test"),
        ({"experiment": "floor", "limit": 0.1}, "limit: the experiment floor does not read it"),
        ({"sigma": 0.1}, "sigma: the experiment pendulum does not read it"),
        ({"controllers": ["prediction"]}, "must include bounds"),
    ],
)
def test_a_case_that_cannot_be_judged_is_refused(case, message):
    with pytest.raises(ConfigError, match=message):
        load_config({"safety": {"cases": {"own": case}}})
