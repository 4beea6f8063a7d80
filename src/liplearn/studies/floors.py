"""What the studies of regression record of the levels at which their errors should stop."""

from liplearn.problems.regression import Problem
from liplearn.studies.datasets import Variable, variable
from liplearn.theory.floors import error_floors

ERRORS = {"sup_error": "prediction", "upper_error": "upper bound", "lower_error": "lower bound"}


def floor_variable(error: str, level: float) -> dict[str, Variable]:
    meaning = f"level at which the sup error of the {ERRORS[error]} is predicted to stop"
    return {f"{error}_floor": variable("", level, meaning)}


def floor_variables(
    problem: Problem, lipschitz_factor: float, slack: float = 0
) -> dict[str, Variable]:
    if not problem.noise.is_bounded:
        return {}
    levels = error_floors(problem, lipschitz_factor * problem.target.lipschitz, slack)
    each = map(floor_variable, ERRORS, levels, strict=True)
    return {name: value for entry in each for name, value in entry.items()}
