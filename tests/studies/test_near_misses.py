"""Runs that are too short for a slope to show a broken assumption, all under the role `test`."""

import pytest
from loops import claims_of, results_of

SHORT = {"max_n": 10**4, "replicates": 4}


def verdicts(study, folder, **settings):
    results = results_of(study, {"include": [], "cases": {"mine": SHORT | settings}}, folder)
    rows = claims_of(results)
    return rows[rows["claim"] != "Error floor"], rows[rows["claim"] == "Error floor"]


@pytest.mark.parametrize(
    ("study", "settings"),
    [
        ("consistency", {"d": 2, "lipschitz_factor": 0.7}),
        ("consistency", {"lipschitz_factor": 0.9}),
        ("rates", {"d": 2, "lipschitz_factor": 0.9, "bounds": True}),
        ("rates", {"assumed_noise_bound": 0.48}),
        ("lacki", {"allowance_factor": 0.98}),
        ("lacki", {"allowance_factor": 1.1}),
    ],
    ids=str,
)
def test_the_data_alone_contradict_a_near_miss(study, settings, tmp_path):
    rows, floor = verdicts(study, tmp_path, **settings)
    assert set(rows["verdict"]) == {"contradicted"}
    assert len(floor) == 1


@pytest.mark.parametrize(
    ("study", "settings"),
    [
        ("consistency", {"lipschitz_factor": 0.9999}),
        ("consistency", {"d": 3, "design": "holed"}),
        ("rates", {"assumed_noise_bound": 0.5001}),
        ("comparison", {"lipschitz_factor": 0.9999}),
        ("lacki", {"allowance_factor": 1.0001}),
        ("lacki", {"allowance_factor": 0.999}),
        ("lacki", {"d": 2, "design": "holed", "max_n": 3000}),
        ("consistency", {"d": 4, "target": "ripple", "lipschitz_factor": 0.9, "max_n": 1000}),
        ("consistency", {"d": 2, "noise": {"name": "laplace", "scale": 0.003}}),
    ],
    ids=str,
)
def test_a_miss_that_the_data_cannot_show_is_still_not_supported(study, settings, tmp_path):
    rows, floor = verdicts(study, tmp_path, **settings)
    assert "supported" not in set(rows.query("role == 'test'")["verdict"])
    assert set(floor["verdict"]) <= {"inconclusive"}


@pytest.mark.parametrize(
    "settings",
    [
        {"lipschitz_factor": 1.1},
        {"lipschitz_factor": 1},
        {"target": "flat", "lipschitz_factor": 0.5},
    ],
    ids=str,
)
def test_a_sound_case_at_the_edge_is_supported(settings, tmp_path):
    rows, floor = verdicts("consistency", tmp_path, replicates=16, **settings)
    assert (list(rows["verdict"]), len(floor)) == (["supported"], 0)


@pytest.mark.parametrize(
    ("settings", "level"), [({"lipschitz_factor": 0.8}, 0.06), ({"assumed_noise_bound": 0.6}, 0.1)]
)
def test_a_long_run_stops_at_its_floor(settings, level, tmp_path):
    _, floor = verdicts("rates", tmp_path, max_n=10**7, **settings)
    assert floor["verdict"].item() == "supported"
    assert floor["predicted"].item() == pytest.approx(level, rel=1e-3)


def test_a_limit_law_tells_an_l_that_is_a_fifth_off(tmp_path):
    case = {"target": "flat", "noise": "asymmetric", "max_n": 10**7, "replicates": 32}
    results = results_of("rates", {"include": [], "cases": {"mine": case}}, tmp_path)
    for factor, verdict in [(2, "supported"), (2.4, "contradicted")]:
        rows = claims_of(results.assign_coords(lipschitz_factor=("case", [factor])))
        assert list(rows["verdict"][rows["claim"] == "Limit law"]) == [verdict] * 4
