"""From a file to its held-out errors."""

from collections.abc import Callable

from liplearn.files.tables.table import Table, naming_the_file, read_table
from liplearn.fitting.assessment import Assessment
from liplearn.fitting.dynamic import assess_series
from liplearn.fitting.static import assess_table
from liplearn.fitting.task import FitTask


def read_task(task: FitTask) -> Table:
    return read_table(
        task.file,
        task.target,
        task.inputs,
        experiment=task.experiment,
        options=task,
        is_series=bool(task.lags),
        numeric_clocks_are_inputs=task.shuffle,
    )


def assess(
    table: Table, task: FitTask, seed: int, announce: Callable[[str], object] = lambda stage: None
) -> Assessment:
    """Fit each model to some rows and score it on the others. `announce` is told of each stage."""
    with naming_the_file(task.file):
        if task.lags:
            return assess_series(table, task, announce)
        return assess_table(table, task, seed, announce)
