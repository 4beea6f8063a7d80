import json

import formulas
import numpy as np
import pytest
import xarray as xr

from liplearn import LACKI
from liplearn.studies import part
from liplearn.studies.comparison.claims import at_best_bandwidth, crossovers

SEEDS = np.random.SeedSequence(0).spawn(6)


def simulate(study, seeds=SEEDS, **settings):
    return part(study, "simulation").simulate(part(study, "settings").Case(**settings), seeds)


@pytest.mark.parametrize("study", ["consistency", "rates", "comparison", "lacki"])
def test_a_replicate_does_not_depend_on_its_batch(study):
    together, alone = (simulate(study, seeds, max_n=1000) for seeds in [SEEDS[:3], SEEDS[2:3]])
    xr.testing.assert_identical(together.isel(replicate=[2]), alone)


def test_the_lacki_study_measures_the_public_estimator():
    batch = simulate("lacki", SEEDS[:1], target="sine", max_n=1000).isel(replicate=0, n=-1)
    problem = part("lacki", "settings").Case(target="sine").problem(SEEDS[0])
    (X, y), points = problem.draw(1000), problem.space.grid(5000)
    model, truth = LACKI(0.5).fit(X, y[:, 0]), problem.target(points)
    assert batch["constant"] == pytest.approx(formulas.lacki_constant(X, y[:, 0], 1))
    assert batch["sup_error"] == pytest.approx(abs(model.predict(points) - truth).max(), rel=0.02)
    ceiling, floor = formulas.envelopes(X, y[:, 0], points, model.lipschitz_)
    missed = np.mean((truth > ceiling + 0.5) | (truth < floor - 0.5))
    assert missed > 0.05
    assert batch["missed"].sel(kappa=1) == pytest.approx(missed, abs=0.01)


def test_the_comparisons_grid_reads_the_sup_error_closely_where_it_is_hardest():
    settings = {"noise": {"name": "power", "eta": 0.5}, "max_n": 10**6, "seeds": SEEDS[:3]}
    on_grid = simulate("comparison", **settings)["sup_error"].squeeze()
    exact = simulate("rates", tail_sampling=False, **settings)["sup_error"]
    share = (on_grid / exact).mean("replicate")
    assert 0.93 < share.min() <= share.max() < 1.011


@pytest.mark.parametrize("estimator", ["nadaraya_watson", "local_linear", "nearest_neighbours"])
@pytest.mark.parametrize("eta", [0.5, 4])
def test_the_best_bandwidth_lies_inside_those_that_are_tried(estimator, eta):
    batch = simulate("comparison", estimator=estimator, noise={"name": "power", "eta": eta})
    for norm in ["sup_error", "l2_error"]:
        best = at_best_bandwidth(batch[norm])["bandwidth"].sel(n=slice(3000, None))
        assert batch["bandwidth"].min() < best.min() <= best.max() < batch["bandwidth"].max()


def test_the_crossover_is_where_two_known_rates_meet():
    etas, n = [0.5, 1, 1.5, 2, 3, 4], 10.0 ** np.arange(2, 7)
    exponents = np.r_[1 / (1 + np.array(etas)), [0.4] * 6]
    errors = np.tile((np.log(n) / n) ** exponents[:, None, None, None], (1, 4, 1, 1))
    labels = {
        "estimator": ["interpolation"] * 6 + ["rival"] * 6,
        "eta": etas * 2,
        **dict.fromkeys(["max_n", "replicates"], [4] * 12),
        "role": ["test"] * 12,
    }
    results = xr.Dataset(
        {"sup_error": (["case", "replicate", "bandwidth", "n"], errors)},
        {"case": list("abcdefghijkl"), "n": n} | {key: ("case", v) for key, v in labels.items()},
    )
    settings = {
        case: {"estimator": name} for case, name in results["estimator"].to_series().items()
    }
    ((rival, estimate, _),) = crossovers(results.assign_attrs(settings=json.dumps(settings)))
    assert (rival, estimate[:3]) == ("rival", pytest.approx([1.5] * 3))


def test_no_rates_case_skips_a_size_that_another_records_within_its_range():
    cases = part("rates", "settings").Settings().all_cases.values()
    sizes = sorted({size for case in cases for size in case.sizes()})
    for case in cases:
        assert case.sizes() == [size for size in sizes if size <= case.max_n]
