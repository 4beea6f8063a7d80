from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import xarray as xr

from liplearn.envelopes.envelopes import Envelopes
from liplearn.estimators.slopes import SteepestPairs
from liplearn.problems.regression import Problem
from liplearn.simulation.supremum import ROUNDING, TOLERANCE, Error, bracket_errors, crossing
from liplearn.studies.datasets import Variable, sample_sizes, variable
from liplearn.studies.floors import floor_variable
from liplearn.studies.lacki.settings import Case
from liplearn.theory.floors import lacki_floor

COVERAGE_POINTS = 1024
# With too small a λ, L(n) explodes and no bound on a cell is tight. The search is then cut short.
MAX_CELLS_PAST_TRUE_CONSTANT = 100_000


class Record(NamedTuple):
    constant: float
    sup_error: float
    sup_error_known: float
    missed: list[float]
    crossing: float
    overshoot: float


def simulate(case: Case, seeds: Sequence[np.random.SeedSequence]) -> xr.Dataset:
    runs = [list(_run(case, case.problem(seed))) for seed in seeds]

    def field(name: str, long_name: str, more: str = "") -> tuple[str, Variable]:
        values = [[getattr(record, name) for record in run] for run in runs]
        return name, variable(f"replicate n {more}", values, long_name)

    variables = [
        field("constant", "L(n), the constant of Definition 13"),
        field("sup_error", "sup error of LACKI; a lower limit where L(n) exceeds 2 L*"),
        field("sup_error_known", "sup error of interpolation with L = L*, on the same samples"),
        field("missed", "share of the domain where bounds on kappa L(n) miss the target", "kappa"),
        field(
            "crossing", "largest excess of the lower over the upper bound, at the true noise range"
        ),
        field("overshoot", "how far the prediction leaves the bounds that L* gives"),
    ]
    problem = case.problem()
    width = problem.noise.high - problem.noise.low
    floor = floor_variable("sup_error", lacki_floor(problem, case.allowance_factor * width))
    kappa = variable("kappa", _kappas(case), "safety factor")
    return xr.Dataset(dict(variables) | floor, sample_sizes(case.sizes()) | {"kappa": kappa})


def _run(case: Case, problem: Problem) -> Iterator[Record]:
    known = problem.envelopes(problem.target.lipschitz)
    allowance = np.array([case.allowance_factor * known.noise.width])
    steepest = SteepestPairs(known.with_constants(np.zeros(1)), allowance)
    for size in case.sizes():
        known.extend(*problem.draw(size - len(known)))
        lacki = steepest.update()
        with_margins = (lacki.with_constants(kappa * lacki.lipschitz) for kappa in _kappas(case))
        yield Record(
            lacki.lipschitz.item(),
            _sup_error(problem, lacki),
            _sup_error(problem, known),
            [_missed(problem, envelopes) for envelopes in with_margins],
            crossing(lacki, problem.grid(COVERAGE_POINTS)),
            _overshoot(problem, lacki, known),
        )


def _kappas(case: Case) -> list[float]:
    return sorted(set(map(float, case.kappas)))


def _sup_error(problem: Problem, envelopes: Envelopes) -> float:
    exploded = envelopes.lipschitz.item() > 2 * problem.target.lipschitz
    max_cells = MAX_CELLS_PAST_TRUE_CONSTANT if exploded else np.inf
    bracket = bracket_errors(problem, envelopes, {Error.PREDICTION: TOLERANCE}, max_cells)
    return float(bracket.attained[Error.PREDICTION])


def _missed(problem: Problem, envelopes: Envelopes) -> float:
    points = problem.grid(COVERAGE_POINTS)
    (lower, upper), truth = envelopes.bounds(points), problem.target(points)[:, None]
    return float(np.mean(np.maximum(lower - truth, truth - upper) > ROUNDING))


def _overshoot(problem: Problem, lacki: Envelopes, known: Envelopes) -> float:
    points = problem.grid(COVERAGE_POINTS)
    (lower, upper), prediction = known.bounds(points), lacki.predict(points)
    return float(np.maximum(lower - prediction, prediction - upper).max())
