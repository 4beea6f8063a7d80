import formulas
import numpy as np
import pytest

from liplearn.simulation.supremum import Error, bracket_errors, crossing
from liplearn.studies.regression_cases import FixedConstantCase

MEASURED = [Error.PREDICTION, Error.UPPER, Error.LOWER]


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"alpha": 0.5},
        {"target": "ripple", "noise": "asymmetric"},
        {"lipschitz_factor": 0.5},
        {"periodic": True, "alpha": 0.5},
        {"d": 2, "p": 1},
        {"d": 2, "design": "simplex", "alpha": 0.7},
        {"d": 3, "design": "helix", "p": 2},
        {"target": "plane", "alpha": 0.5},
        {"d": 2, "p": 2, "alpha": 0.7},
    ],
    ids=str,
)
def test_the_bracket_is_within_one_percent_and_holds_a_dense_evaluation(settings):
    case = FixedConstantCase(**settings)
    problem = case.problem(np.random.SeedSequence(0))
    lipschitz, noise = case.lipschitz_factor * problem.target.lipschitz, problem.noise
    X, y = problem.draw(40)
    envelopes = problem.envelopes(lipschitz).with_samples(X, y)
    bracket = bracket_errors(problem, envelopes, dict.fromkeys(MEASURED, 0.01))

    dimension = problem.design.dimension
    axis = np.linspace(0, 1, 20_000 if dimension == 1 else 250)
    lattice = np.stack(np.meshgrid(*[axis] * dimension), -1).reshape(-1, dimension)
    points = np.vstack([X, problem.design.place(lattice)])
    metric = {"p": case.p, "alpha": case.alpha, "period": 1 if case.periodic else np.inf}
    ceiling, floor = formulas.envelopes(X, y[:, 0], points, lipschitz, **metric)
    upper, lower = ceiling - noise.low, floor - noise.high
    dense = abs(np.array([(upper + lower) / 2, upper, lower]) - problem.target(points)).max(axis=1)

    assert np.all(dense <= bracket.ceiling[MEASURED] + 1e-12)
    assert np.all(bracket.ceiling[MEASURED] <= 1.01 * bracket.attained[MEASURED] + 1e-11)
    np.testing.assert_allclose(bracket.attained[MEASURED], dense, rtol=0.02)
    assert crossing(envelopes) == pytest.approx((lower - upper).max())


def test_a_search_that_is_cut_short_still_brackets_the_error():
    problem = FixedConstantCase().problem()
    envelopes = problem.envelopes(2).with_samples(*problem.draw(100_000)).pruned()
    full, short = (
        bracket_errors(problem, envelopes, {Error.PREDICTION: 1e-6}, cells) for cells in [np.inf, 1]
    )
    assert short.attained[0] < full.attained[0] <= full.ceiling[0] < short.ceiling[0]


@pytest.mark.filterwarnings("error")
def test_under_unbounded_noise_the_prediction_is_the_plain_midpoint():
    problem = FixedConstantCase(noise="laplace").problem()
    (X, y), points = problem.draw(40), np.linspace(0, 1, 5000)[:, None]
    bracket = bracket_errors(problem, problem.envelopes(2).with_samples(X, y), {Error(0): 0.01})
    midpoint = np.mean(formulas.envelopes(X, y[:, 0], points, 2), axis=0)
    dense = abs(midpoint - problem.target(points)).max()
    assert bracket.attained[Error.PREDICTION] == pytest.approx(dense, rel=0.02)
