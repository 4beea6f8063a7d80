"""The choice among dynamic models, by their free-running error on the end of a series."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone

from liplearn.arrays import Floats
from liplearn.dynamics.series import Series, rmse
from liplearn.estimators.lagged import LaggedModel, check_series, steps_into_experiment

ENOUGH_TO_CHOOSE = 5_000
# Long validation runs restart, so that the pieces can step together.
LONGEST_RUN = 1_000


def simulation_errors(
    candidates: Sequence[LaggedModel],
    X: ArrayLike | None,
    y: ArrayLike,
    experiments: ArrayLike | None = None,
) -> Floats:
    """Each model's free-running RMSE on the last quarter of the rows, once fitted to the others.

    A short quarter shows too few regimes to choose by, so the quarter before it is then scored
    in the same way. The error of a model that diverges is infinite.
    """
    inputs, outputs = check_series(X, y)
    age = steps_into_experiment(experiments, len(outputs))
    earlier, later = Series(inputs, outputs, np.cumsum(age == 0)).split(1 / 4)
    splits = [(earlier, later)]
    if len(later.y) < ENOUGH_TO_CHOOSE:
        splits.append(earlier.split(1 / 3))
    known = max(model.lags for model in candidates)

    def error(candidate: LaggedModel) -> float:
        runs = [_validation_run(candidate, *split, known) for split in splits]
        return rmse(*np.hstack(runs))

    return np.array([error(candidate) for candidate in candidates])


def _validation_run(candidate: LaggedModel, earlier: Series, later: Series, known: int) -> Floats:
    """The simulated and the measured outputs, after `known` measured ones that start each run."""
    age = steps_into_experiment(later.experiments, len(later.y))
    later = Series(later.X, later.y, np.cumsum(age % (LONGEST_RUN + known) == 0))
    scored = later.is_past(known)
    model = clone(candidate).fit(earlier.X, earlier.y, earlier.experiments)
    return np.array([model.replay(later.X, later.y, later.experiments, known), later.y])[:, scored]


def select_by_simulation(
    candidates: Sequence[LaggedModel],
    X: ArrayLike | None,
    y: ArrayLike,
    experiments: ArrayLike | None = None,
) -> LaggedModel:
    """A copy of the candidate with the least held-out simulation error, fitted to all rows."""
    errors = simulation_errors(candidates, X, y, experiments)
    best: LaggedModel = clone(candidates[int(errors.argmin())])
    return best.fit(X, y, experiments)
