"""What the settings of all studies have in common."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cached_property
from os.path import isfile
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import Field, ValidationError, model_validator

from liplearn.problems.choice import Choice
from liplearn.schema import Count, Strict

MIN_REPLICATES = 4  # with fewer, an interval means nothing
Replicates = Annotated[Count, Field(ge=MIN_REPLICATES, le=10_000)]
CaseName = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.=+-]*$", max_length=80)]


class Cost(NamedTuple):
    """A job's time on one core and its peak memory, estimated."""

    seconds: float
    megabytes: float


class Case(Strict):
    """One experiment. Only its own settings decide its numbers."""

    DATA: ClassVar[set[str]]
    """The fields that seeds derive from. Cases that agree on these see the same data."""
    UNREAD: ClassVar[set[str]] = set()
    """The fields that only the claims and the report read. A simulation is not given them."""

    role: Literal["test", "control", "extension", "counterexample"] = "test"
    """`test` if the assumptions hold, `control` if one is broken on purpose, `counterexample` if
    they hold and the printed claim should fail, else `extension`."""
    replicates: Replicates = 24
    """Independent repetitions."""

    @abstractmethod
    def cost(self, replicates: int) -> Cost:
        """Of one job with this many replicates."""

    def labels(self) -> dict[str, str | float]:
        """The coordinates along `case` in the results: by default, every plain setting."""
        values = {key: value.name if isinstance(value, Choice) else value for key, value in self}
        return {key: value for key, value in values.items() if isinstance(value, str | int | float)}

    def modules(self) -> list[str]:
        """The user's modules, an edit to which reruns the case."""
        return [choice.module for choice in self._choices() if choice.module]

    def files(self) -> list[Path]:
        """The user's data files, likewise. An option of a plug-in may name one."""
        return [Path(text) for text in self.option_texts() if isfile(text)]  # noqa: PTH113

    def option_texts(self) -> list[str]:
        """Every string in the plug-ins' options. Sorted, since a mapping's order is no setting."""
        values = [list(each.options.values()) for each in self._choices() if each.module]
        return sorted(set(_texts(values)))

    def _choices(self) -> list[Choice[Any]]:
        return [value for _, value in self if isinstance(value, Choice)]

    def simulated_settings(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude={"role", "replicates", *self.UNREAD})

    def duplicates(self, other: Case) -> bool:
        return self.simulated_settings() == other.simulated_settings() and all(
            getattr(self, name) == getattr(other, name) for name in self.UNREAD
        )


def _matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _texts(list(value.items()))
    elif isinstance(value, list | tuple | set):
        for item in value:
            yield from _texts(item)


class Study[C: Case](Strict):
    """A study's section of the config."""

    RESERVED: ClassVar[list[str]] = ["*"]
    """Patterns for the built-in names that a named case may not take. A built-in case that came
    after its study gives way, since a stored config may have used its name first."""

    replicates: Replicates | None = None
    """For every case, but a named one that has its own."""
    include: list[str] = ["*"]
    """Which built-in cases run, as shell patterns. `"*"` is the default run, and any other pattern
    also finds the spare cases. `[]` leaves only the named cases."""
    cases: dict[CaseName, C] = {}
    """Named cases, which add to the built-in ones. One with the settings of a built-in case runs
    in its place."""

    @abstractmethod
    def grid(self) -> dict[str, C]:
        """The built-in cases."""

    def spare(self) -> list[str]:
        """Patterns for the built-in cases that run only on request."""
        return []

    def overrides(self, case: C) -> dict[str, object]:
        """What this section changes in a case. A subclass adds its own keys."""
        return {} if self.replicates is None else {"replicates": self.replicates}

    def check_requirements(self) -> None:
        """Raise `ValueError` if something is missing that a run of this study needs."""

    @cached_property
    def all_cases(self) -> dict[str, C]:
        grid, spare = self.grid(), self.spare()
        for pattern in self.include:
            if not any(fnmatchcase(name, pattern) for name in grid):
                raise ValueError(f"include: {pattern!r} matches none of {', '.join(grid)}")
        built_in = {
            name: self._resolve(name, case, keep=set())
            for name, case in grid.items()
            if _matches(name, set(self.include) - {"*"})
            or ("*" in self.include and not _matches(name, spare))
        }
        named: dict[str, C] = {}
        for name, case in self.cases.items():
            if name in built_in and _matches(name, self.RESERVED):
                raise ValueError(f"cases.{name}: a built-in case has this name")
            case = self._resolve(name, case, keep=case.model_fields_set)
            for other_name, other in named.items():
                if case.duplicates(other):
                    raise ValueError(f"cases.{name}: it duplicates the case {other_name}")
            named[name] = case
        return {
            name: case
            for name, case in built_in.items()
            if not any(map(case.duplicates, named.values()))
        } | named

    def _resolve(self, name: str, case: C, keep: set[str]) -> C:
        changes = {key: value for key, value in self.overrides(case).items() if key not in keep}
        try:
            return case.model_validate(dict(case) | changes) if changes else case
        except ValidationError as error:
            problems = (f"{'.'.join(map(str, e['loc']))} {e['msg']}" for e in error.errors())
            raise ValueError(f"with {changes}, case {name}: {'; '.join(problems)}") from error

    @model_validator(mode="after")
    def _has_cases(self) -> Self:
        if not self.all_cases:
            raise ValueError("include and cases leave no case to run")
        return self
