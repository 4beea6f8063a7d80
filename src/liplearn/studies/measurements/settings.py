from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from liplearn.files.tables.options import check_bytes
from liplearn.fitting.task import FitTask
from liplearn.schema import Count
from liplearn.studies import cases

# A name in place of its path, which would tie the results to one installation.
SUNSPOTS = Path("liplearn:sunspots.csv")


class Case(FitTask, cases.Case):
    """A file, with the options of `liplearn fit`. Its path starts at the working directory."""

    DATA = {"test_fraction"}
    UNREAD = {"credit"}

    role: Literal["extension"] = "extension"
    """Nobody knows whether real data meet a theorem's assumptions."""
    replicates: Annotated[Count, Field(ge=1, le=10_000)] = 5
    """Random splits of a table. Rows in order of time have one split."""
    credit: str = ""
    """The source of the data, for the report."""

    @property
    def path(self) -> Path:
        is_packaged = self.file == SUNSPOTS
        return Path(__file__).with_name("sunspots.csv") if is_packaged else self.file.expanduser()

    @property
    def is_ordered(self) -> bool:
        return bool(self.lags) or self.time_series

    def files(self) -> list[Path]:
        return [self.path]

    def labels(self) -> dict[str, str | float]:
        return super().labels() | {"file": self.path.name}

    def cost(self, replicates: int) -> cases.Cost:
        megabytes = self.path.stat().st_size / 1e6
        # A workbook is compressed, and its cells are read one by one.
        megabytes *= 5 if self.path.suffix.lower().startswith(".xls") else 1
        seconds = (0.2 + megabytes) * (1 + sum(self.lags))
        return cases.Cost(3 + replicates * seconds, 400 + 20 * megabytes * max([1, *self.lags]))

    @model_validator(mode="after")
    def _has_splits_to_repeat(self) -> Self:
        if self.is_ordered and "replicates" in self.model_fields_set and self.replicates > 1:
            raise ValueError("replicates: rows in order of time have only one split")
        return self


class Settings(cases.Study[Case]):
    def grid(self) -> dict[str, Case]:
        credit = (
            "yearly sunspot numbers, 1700 to 2008, from the US National Geophysical Data Center"
        )
        return {
            "sunspots": Case(
                file=SUNSPOTS,
                target="sunspots",
                inputs=(),
                lags=(2, 3, 6, 9),
                credit=f"{credit} (public domain)",
            )
        }

    def overrides(self, case: Case) -> dict[str, object]:
        return {"replicates": 1} if case.is_ordered else super().overrides(case)

    def check_requirements(self) -> None:
        for name, case in self.all_cases.items():
            key = f"measurements.cases.{name}.file"
            if not case.path.is_file():
                raise ValueError(f"{key}: there is no file {case.path}")
            try:
                check_bytes(case.path.stat().st_size)
            except ValueError as error:
                raise ValueError(f"{key}: {error}") from None
