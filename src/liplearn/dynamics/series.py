"""A series that can be split in time, and the error of a run over it."""

from dataclasses import dataclass
from typing import Self

from liplearn.arrays import Booleans, Floats, Integers
from liplearn.estimators.calibration import root_mean_square
from liplearn.estimators.lagged import steps_into_experiment


class BrokenSeriesError(ValueError):
    """The rows would be enough for the lags, if they were one stretch."""


@dataclass(frozen=True)
class Series:
    """Rows in order of time. A new experiment starts wherever its label changes."""

    X: Floats
    y: Floats
    experiments: Integers

    def split(self, fraction: float) -> tuple[Self, Self]:
        """The earlier rows, and that fraction of the rows from the end."""
        cut = len(self.y) - round(fraction * len(self.y))
        earlier, later = (
            type(self)(self.X[rows], self.y[rows], self.experiments[rows])
            for rows in (slice(cut), slice(cut, None))
        )
        return earlier, later

    def is_past(self, steps: int) -> Booleans:
        """The rows with at least that many before them in their experiment."""
        is_past = steps_into_experiment(self.experiments, len(self.y)) >= steps
        if is_past.any():
            return is_past
        if len(self.y) <= steps:
            raise ValueError(f"The held-out rows are too few for {steps} lags.")
        raise BrokenSeriesError(
            f"The series starts again so often that no stretch of the {len(self.y):,} held-out "
            f"rows has the {steps + 1} rows that {steps} lags need."
        )


def rmse(predicted: Floats, measured: Floats) -> float:
    """Infinite for a run that diverged."""
    return root_mean_square(predicted - measured)
