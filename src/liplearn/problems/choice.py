"""How the config names a target, noise law, plant, process or estimator: built in, or a user's."""

import sys
from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import ConfigDict, model_validator

from liplearn.schema import Strict


class Choice[T](Strict):
    """`cone`, `my_module:Bump`, or with options `{name: power, eta: 2}`.

    A subclass lists the built-in names, and the class that states the contract.
    """

    model_config = ConfigDict(extra="allow")

    BUILT_IN: ClassVar[Mapping[str, Callable[..., Any]]]
    CONTRACT: ClassVar[type]

    name: str

    @classmethod
    def of(cls, name: str, **options: object) -> Self:
        return cls.model_validate({"name": name, **options})

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: object) -> object:
        return {"name": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _exists(self) -> Self:
        self.factory()
        return self

    @property
    def options(self) -> dict[str, Any]:
        return {key: number_if_any(value) for key, value in (self.model_extra or {}).items()}

    @property
    def module(self) -> str | None:
        """The user's module, unless the name is built in."""
        return self.name.partition(":")[0] if ":" in self.name else None

    def factory(self) -> Callable[..., T]:
        if self.name in self.BUILT_IN:
            return self.BUILT_IN[self.name]
        if not self.module:
            raise ValueError(
                f"{self.name!r} is neither one of {', '.join(self.BUILT_IN)} nor module:name"
            )
        if str(Path.cwd()) not in sys.path:
            sys.path.append(str(Path.cwd()))
        try:
            factory: Callable[..., T] = getattr(
                import_module(self.module), self.name.partition(":")[2]
            )
        except Exception as error:  # a user's module can raise anything
            raise ValueError(
                f"{self.name} cannot be loaded from {Path.cwd()}: {error!r}"
            ) from error
        return factory

    def build(self, *arguments: object, **defaults: object) -> T:
        try:
            made = self.factory()(*arguments, **defaults | self.options)
        except Exception as error:
            raise ValueError(f"{self.name} cannot be made: {error}") from error
        if not isinstance(made, self.CONTRACT):
            contract = f"{self.CONTRACT.__module__}.{self.CONTRACT.__name__}"
            raise ValueError(f"{self.name} does not follow the contract {contract}")
        return made


def number_if_any(value: object) -> object:
    """Nested `--config` values arrive as text, and so does YAML's 1e-3."""
    if isinstance(value, str):
        try:
            return int(value) if value.isdigit() else float(value)
        except ValueError:
            pass
    return value
