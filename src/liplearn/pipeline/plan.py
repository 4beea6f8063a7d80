"""What the rules need to know: the files of a run, and the task that makes each.

A task is JSON that holds everything its stage reads, and a fingerprint of the code that it runs.
It is a parameter of its job, so a job reruns when, and only when, its task changes.
"""

import json
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from liplearn.errors import ConfigError
from liplearn.kernels.build import COMPILED_HASH
from liplearn.kernels.sources import source_hash
from liplearn.pipeline.batches import plan_batches
from liplearn.pipeline.config import load_config
from liplearn.pipeline.config_files import read_config_file
from liplearn.pipeline.fingerprints import case_version, fingerprint
from liplearn.pipeline.locations import DEFAULT_CONFIG, REPORT_SOURCE
from liplearn.studies import STUDIES, figure_names
from liplearn.studies.cases import Case, Cost

OVERVIEW = "overview"


class Plan:
    def __init__(self, values: Mapping[str, object]) -> None:
        if source_hash() != COMPILED_HASH:
            raise ConfigError(
                "The kernels were edited after they were compiled. Start the command with ./run, "
                "or rebuild them with: pip install --no-deps --editable ."
            )
        self.config = load_config(values)
        self.results = self.config.output / "results"
        self.reports = self.config.output / "reports"
        self.logs = self.config.output / "logs"
        self.studies = self._stored_studies() if self.config.redraw else self.config.studies
        self.study_of = {name: study for study in STUDIES for name in figure_names(study)}
        self.batches = cache(self._batches)
        for study in [] if self.config.redraw else self.studies:
            self._refuse_to_replace_a_copy(study)

    def is_default(self) -> bool:
        """Whether the claims are those of the default run."""
        harmless = {"output", "job_seconds", "figures", "benchmarks"}
        default = load_config(read_config_file(DEFAULT_CONFIG))
        return self.config.model_dump(exclude=harmless) == default.model_dump(exclude=harmless)

    def stored(self, study: str) -> Path:
        return self.results / f"{study}.nc"

    def products(self, study: str) -> list[Path]:
        return [self.stored(study), *self.figures(study)]

    def figures(self, *studies: str) -> list[Path]:
        names = [name for study in studies for name in figure_names(study)]
        return [path for name in names for path in self.figure_files(name)]

    def figure_files(self, name: str) -> list[Path]:
        """One for each format, and then the table."""
        drawings = [self.reports / "figures" / f"{name}.{f}" for f in self.config.figures.formats]
        return [*drawings, self.reports / "tables" / f"{name}.csv"]

    def batch_files(self, study: str) -> list[Path]:
        return [path for case in self.batches(study).values() for path in case]

    def case(self, study: str, name: str) -> Case:
        return self.config.study(study).all_cases[name]

    def cost(self, study: str, name: str, first: str, stop: str) -> Cost:
        return self.case(study, name).cost(int(stop) - int(first))

    def simulate(self, study: str, name: str, version: str, first: str, stop: str) -> str:
        settings = self.case(study, name).model_dump(mode="json", exclude={"replicates"})
        batch = {"version": version, "first": int(first), "stop": int(stop)}
        return json.dumps({"study": study, "settings": settings, "seed": self.config.seed, **batch})

    def aggregate(self, study: str) -> str:
        cases = {
            name: {
                "settings": case.model_dump(mode="json"),
                "labels": case.labels(),
                "batches": len(self.batches(study)[name]),
            }
            for name, case in self.config.study(study).all_cases.items()
        }
        run = self.config.model_dump(include={"seed", "smoke_test"})
        return _task("aggregate", study=study, cases=cases, **run)

    def regress(self, study: str) -> str:
        margins = self.config.verdicts.model_dump()
        # A copy may keep a time stamp older than the findings of the file that it replaces.
        copies = [self.stored(study)] if self.config.redraw and study in self.studies else []
        modules = [f"liplearn.studies.{study}.claims"]
        return _task("regress", modules, copies, study=study, margins=margins)

    def collect(self) -> str:
        return _task("collect")

    def plot(self, figure: str) -> str:
        study, style = self.study_of.get(figure), self.config.figures
        module = f"liplearn.studies.{study}.figures" if study else "liplearn.studies.overview"
        settings = style.model_dump(mode="json")
        return _task("plot", [module], style.files(), module=module, name=figure, style=settings)

    def report(self) -> str:
        sources = sorted(path for path in REPORT_SOURCE.rglob("*") if path.is_file())
        return _task("report", files=sources)

    def benchmark(self, suite: str) -> str:
        settings = self.config.benchmarks.model_dump(mode="json", exclude={"suites"})
        return _task("benchmark", [f"liplearn.benchmarks.{suite}"], suite=suite, settings=settings)

    def _batches(self, study: str) -> dict[str, list[Path]]:
        folder, seed = self.results / "batches" / study, self.config.seed
        return {
            name: plan_batches(
                case, folder / name / case_version(study, case, seed), self.config.job_seconds
            )
            for name, case in self.config.study(study).all_cases.items()
        }

    def _stored_studies(self) -> list[str]:
        studies = [study for study in STUDIES if self.stored(study).is_file()]
        if not studies:
            raise ConfigError(f"There is nothing to redraw: {self.results} holds no STUDY.nc.")
        return studies

    def _refuse_to_replace_a_copy(self, study: str) -> None:
        """Results can be joined again from their batches, but without them they would be lost."""
        path = self.stored(study)
        if not path.is_file() or (self.results / "batches" / study).is_dir():
            return
        from liplearn.files.results import read_results  # slow to import, and seldom needed

        stored = read_results(path).attrs
        cases = self.config.study(study).all_cases
        settings = {name: case.model_dump(mode="json") for name, case in cases.items()}
        if (int(stored["seed"]), json.loads(stored["settings"])) != (self.config.seed, settings):
            raise ConfigError(
                f"{path} has other settings than the config, and no batches to restore it from. "
                "Add --config redraw=true to draw it, or move it away to simulate anew."
            )


def _task(
    stage: str, modules: Iterable[str] = (), files: Iterable[Path] = (), **arguments: object
) -> str:
    code = fingerprint(code=[f"liplearn.pipeline.stages.{stage}", *modules], files=files)
    return json.dumps(arguments | {"code": code})
