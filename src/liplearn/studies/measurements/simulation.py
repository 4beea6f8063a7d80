import json
from collections.abc import Sequence

import numpy as np
import xarray as xr

from liplearn.arrays import Floats
from liplearn.errors import FileError
from liplearn.fitting.assess import assess, read_task
from liplearn.fitting.assessment import Assessment
from liplearn.fitting.summary import summarise
from liplearn.studies.datasets import Variable, variable
from liplearn.studies.measurements.settings import Case

BLOCKS = 10
SHOWN_POINTS = 1_000


def simulate(case: Case, seeds: Sequence[np.random.SeedSequence]) -> xr.Dataset:
    task = case.model_copy(update={"file": case.path})
    try:
        table = read_task(task)
        first, *others = (int(seed.generate_state(1)[0]) for seed in seeds)
        assessments = [example := assess(table, task, first)]
        # A clock leaves one split, and the config could not know of it.
        assessments += [example if example.is_ordered else assess(table, task, s) for s in others]
    except ValueError as error:
        raise FileError(error) from None
    scores = xr.concat([_scores(assessment) for assessment in assessments], "replicate")
    return scores.assign(_example(example, case))


def _scores(assessment: Assessment) -> xr.Dataset:
    scores, measured = assessment.scores, assessment.table.y[assessment.held_out]
    errors = {name: np.abs(score.predicted - measured) for name, score in scores.items()}
    squares = [np.nan_to_num(error**2, nan=np.inf, posinf=np.inf) for error in errors.values()]
    variables = {
        "rmse": variable("model", [score.rmse for score in scores.values()], "held-out RMSE"),
        "squared_error": variable(
            "model block", list(map(_by_block, squares)), "sum of squared held-out errors"
        ),
        "block_rows": variable("block", _by_block(np.ones(len(measured))), "held-out rows"),
    }
    if interval := assessment.interval:
        variables["interval_width"] = variable("", interval.width, "width of the interval")
        misses = np.full(BLOCKS, np.nan) if interval.misses is None else interval.misses
        variables["interval_misses"] = variable(
            "block", _by_block(misses.astype(float)), "held-out rows outside the interval"
        )
    if bounds := assessment.bounds:
        width, violations = bounds.width, float(len(bounds.violating_rows))
    else:
        width = violations = np.nan
    variables["bound_width"] = variable("", width, "mean width of the bounds")
    variables["violations"] = variable("", violations, "held-out rows that violate the bounds")
    coordinates = {
        "model": variable("model", list(scores), "model"),
        "block": variable(
            "block", range(BLOCKS), "tenth of the held-out rows, in the file's order"
        ),
    }
    return xr.Dataset(variables, coordinates)


def _by_block(values: Floats) -> list[float]:
    return [block.sum() for block in np.array_split(values, BLOCKS)]


def _example(assessment: Assessment, case: Case) -> dict[str, Variable]:
    """The start of a free run, or rows from all over a table."""
    count = len(assessment.held_out)
    shown = slice(SHOWN_POINTS) if case.lags else slice(None, None, -(-count // SHOWN_POINTS))
    rows, table = assessment.held_out[shown], assessment.table
    predicted = [score.predicted[shown] for score in assessment.scores.values()]
    example = {
        "point": variable("point", range(len(rows)), "held-out row that is shown"),
        "row": variable("point", table.row_numbers[rows].astype(float), "row of the file"),
        "measured": variable("point", table.y[rows], "measured target"),
        "predicted": variable("model point", predicted, "prediction, or free run"),
        "summary": variable("", json.dumps(summarise(assessment, case)), "the fit, as JSON"),
    }
    if bounds := assessment.bounds:
        example["lower"] = variable("point", bounds.lower[shown], "lower bound")
        example["upper"] = variable("point", bounds.upper[shown], "upper bound")
    return example
