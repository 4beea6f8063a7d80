"""One folder a study: its settings, simulation, claims and figures."""

from importlib import import_module
from types import ModuleType

STUDIES = [
    "consistency",
    "rates",
    "comparison",
    "lacki",
    "online",
    "control",
    "safety",
    "universality",
    "measurements",
]


def part(study: str, name: str) -> ModuleType:
    """A study's `settings`, `simulation`, `claims` or `figures`, loaded only when it is needed."""
    return import_module(f"liplearn.studies.{study}.{name}")


def figure_names(study: str) -> list[str]:
    names: list[str] = import_module(f"liplearn.studies.{study}").FIGURES
    return names
