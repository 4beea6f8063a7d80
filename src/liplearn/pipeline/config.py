"""The whole config: its top-level keys, and a section for each study."""

from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, ValidationError, create_model, field_validator, model_validator

from liplearn.analysis.margins import Margins
from liplearn.benchmarks import Benchmarks
from liplearn.errors import ConfigError
from liplearn.pipeline.config_files import read_config_file
from liplearn.pipeline.locations import config_file
from liplearn.plotting.style import Style
from liplearn.schema import Count, Positive, Strict
from liplearn.studies import STUDIES, part
from liplearn.studies.cases import Case, Study


class Run(Strict):
    seed: Annotated[Count, Field(ge=0)] = 0
    """Every random number derives from it."""
    studies: Annotated[list[str], Field(min_length=1)] = STUDIES
    """The studies to run, in the order of the report."""
    output: Path = Path()
    """The folder that holds `results/`, `reports/` and `logs/`."""
    smoke_test: bool = False
    """Makes the report say that its verdicts are not to be relied on. Without a `safety`
    section, that study then has the one of `quick.yaml`."""
    redraw: bool = False
    """Use the `results/*.nc` that are there, whatever the other keys say, and never simulate."""
    job_seconds: Positive = 30
    """Replicates are batched into jobs of about this length. It changes no result."""
    figures: Style = Style()
    verdicts: Margins = Margins()
    benchmarks: Benchmarks = Benchmarks()

    def study(self, name: str) -> Study[Case]:
        section: Study[Case] = getattr(self, name)
        return section

    @field_validator("studies", mode="before")
    @classmethod
    def _known_studies(cls, names: object) -> object:
        names = names.replace(",", " ").split() if isinstance(names, str) else names
        for name in names if isinstance(names, list) else []:
            if name not in STUDIES:
                raise ValueError(f"{name!r} is not one of {', '.join(STUDIES)}")
            if isinstance(names, list) and names.count(name) > 1:
                raise ValueError(f"{name!r} is listed twice")
        return names

    @field_validator("output")
    @classmethod
    def _usable_folder(cls, folder: Path) -> Path:
        if {"{", "}"} & set(str(folder)):
            raise ValueError("Snakemake reads braces in a path as wildcards")
        folder = folder.expanduser()
        for path in [folder, *folder.parents]:
            if path.is_file():
                raise ValueError(f"{path} is a file")
        return folder

    @model_validator(mode="after")
    def _studies_can_run(self) -> Self:
        for name in [] if self.redraw else self.studies:
            self.study(name).check_requirements()
        return self


_sections: dict[str, Any] = {
    name: (part(name, "settings").Settings, Field(default={}, validate_default=True))
    for name in STUDIES
}
Config: type[Run] = create_model("Config", __base__=Run, **_sections)


def load_config(values: Mapping[str, object]) -> Run:
    """Validate what Snakemake merged from the files and from its command line."""
    try:
        config = Config.model_validate(values)
    except ValidationError as error:
        problems = "".join(f"\n  {_explain(problem)}" for problem in error.errors())
        raise ConfigError(f"The config is not valid.{problems}") from None
    if config.smoke_test and "safety" not in values:  # a smoke test of 0.1.0 must stay quick
        return load_config({**values, "safety": read_config_file(config_file("quick"))["safety"]})
    return config


def _explain(problem: Mapping[str, Any]) -> str:
    key = ".".join(map(str, problem["loc"]))
    if problem["type"] == "extra_forbidden":
        similar = get_close_matches(str(problem["loc"][-1]), _keys_of(Strict), n=1)
        hint = (
            f" Did you mean {similar[0]}?" if similar and similar[0] != problem["loc"][-1] else ""
        )
        return f"{key}: is not a known key.{hint}"
    if problem["type"] == "value_error":
        return f"{key or 'studies'}: {problem['ctx']['error']}"
    if problem["type"] == "missing":
        return f"{key}: is required."
    return f"{key}: {problem['msg']}, but is {problem['input']!r}."


def _keys_of(model: type[Strict]) -> set[str]:
    return set(model.model_fields).union(*map(_keys_of, model.__subclasses__()))
