"""Only cases that differ in nothing but the method are set against each other."""

import pytest
from loops import claims_of, results_of

from liplearn.pipeline.config import load_config
from liplearn.studies.comparison import claims, figures
from liplearn.studies.rates import claims as rates

OWN = "sklearn.dummy:DummyRegressor"
SMALL = {"replicates": 4, "max_n": 1000}
OTHER_PROBLEMS = {
    "plane": {"d": 2},
    "rough": {"alpha": 0.5},
    "circle": {"periodic": True},
    "sine": {"target": "sine"},
    "skewed": {"design": "skewed"},
    "quiet": {"noise": {"name": "power", "bound": 0.01}},
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    cases = OTHER_PROBLEMS | {
        "own": {"estimator": OWN},
        "own-median": {"estimator": {"name": OWN, "strategy": "median"}},
        "quiet-4": {"noise": {"name": "power", "bound": "1e-2", "eta": 4}},
        "nw-1": {"estimator": "nadaraya_watson"},
        "nw-4": {
            "estimator": "nadaraya_watson",
            "noise": {"name": "power", "bound": 0.01, "eta": 4},
        },
    }
    section = SMALL | {"include": ["interpolation-eta1"], "cases": cases}
    return results_of("comparison", section, tmp_path_factory.mktemp("comparison"))


def test_a_winner_is_picked_only_among_the_cases_of_one_problem(results):
    problems = claims.facts(results)["problems"]
    assert len(problems) == 1 + len(OTHER_PROBLEMS)
    assert [contest["rivals"] for problem in problems for contest in problem["contests"]] == [
        ["interpolation-eta1", "own", "own-median", "nw-1"],
        ["quiet-4", "nw-4"],
    ]


def test_a_crossover_is_not_pieced_together_from_different_problems(results):
    assert "Condition on η" not in set(claims_of(results)["claim"])


def test_each_problem_has_its_own_panel_and_each_method_its_own_name(results):
    figure, _ = figures.comparison_crossover(results, claims_of(results))
    assert len({axes.get_title() for axes in figure.axes}) == 1 + len(OTHER_PROBLEMS)
    assert f"{OWN} (strategy = median)" in [text.get_text() for text in figure.legends[0].texts]


def test_a_users_estimator_is_no_test_of_table_1_unless_the_config_says_so(results):
    own = claims_of(results).set_index("case").loc["own"]
    assert list(own[["claim", "role", "verdict"]]) == ["Own estimator", "extension", "contradicted"]
    config = load_config({"comparison": {"cases": {"own": {"estimator": OWN, "role": "test"}}}})
    assert config.study("comparison").all_cases["own"].role == "test"


def test_a_class_of_targets_shares_its_noise(tmp_path):
    quiet = {"target": {"name": "sine", "lipschitz": 1}, "noise": {"name": "power", "bound": 0.01}}
    section = SMALL | {"include": ["d1-alpha1-eta1", "d1-rough"], "cases": {"quiet": quiet}}
    (found,) = rates.facts(results_of("rates", section, tmp_path))["classes"]
    assert found["targets"] == ["cone", "rough"]
