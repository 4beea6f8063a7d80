"""Which file to fit, and how."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, ValidationInfo, model_validator

from liplearn.files.tables.options import FileOptions, OneOrSeveral
from liplearn.schema import Count, Positive

Lags = Annotated[Count, Field(ge=1, le=200)]
Bound = Annotated[float, Field(ge=0)]
Share = Annotated[float, Field(gt=0, lt=1)]


class FitTask(FileOptions):
    """A file, the column to predict, and what to predict it from."""

    file: Path
    """A text, xlsx or NetCDF file."""
    target: str
    """The column to predict, by name or by number from 1."""
    inputs: Annotated[tuple[str, ...] | None, OneOrSeveral] = None
    """The columns to predict from. By default, every other column of numbers."""
    lags: Annotated[tuple[Lags, ...], OneOrSeveral] = ()
    """Makes a dynamic model. Of several numbers of lags, validation chooses one."""
    experiment: str | None = None
    """A column that tells experiments apart. Lags never cross from one into the next."""
    time_series: bool = False
    """Split a table without lags in the order of its rows, as one with a clock always is."""
    shuffle: bool = False
    """Split a table at random in spite of its clock, which is then an input if it is numbers."""
    test_fraction: Share = 0.2
    """The share of the rows that is held out."""
    coverage: Share = 0.9
    """The share of new rows that the calibrated interval should cover."""
    lipschitz: Positive | None = None
    """A known constant, for Euclidean distance in the file's units."""
    noise_bound: Bound | None = None
    """A known bound on the target's noise. With `lipschitz`, it gives worst-case bounds."""
    input_noise_bound: Annotated[tuple[Bound, ...], OneOrSeveral] = ()
    """The most that the inputs are off, for the bounds: one number, or one for each."""
    outliers: Annotated[Count, Field(ge=0, le=1000)] = 0
    """The bounds hold even if this many rows are arbitrarily wrong."""

    @model_validator(mode="after")
    def _check_combination(self, info: ValidationInfo) -> Self:
        if (self.lipschitz is None) != (self.noise_bound is None):
            raise ValueError("bounds need both a Lipschitz constant and a noise bound")
        if self.lags and self.lipschitz is not None:
            raise ValueError("a model with lags has no bounds, since measured lags are noisy")
        has_use = not self.lags and (self.lipschitz or (info.context or {}).get("is_drawn"))
        if (self.input_noise_bound or self.outliers) and not has_use:
            raise ValueError(
                "input noise and outliers need a table without lags, and either constants for "
                "bounds or the command's plot"
            )
        if self.experiment is not None and not self.lags:
            raise ValueError("an experiment column needs lags")
        if self.shuffle and (self.lags or self.time_series):
            raise ValueError("a series cannot be shuffled")
        return self
