"""What the rules need to know: the files of a run, and the case behind each batch."""

import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from liplearn.errors import ConfigError
from liplearn.kernels.build import COMPILED_HASH
from liplearn.kernels.sources import source_hash
from liplearn.pipeline.batches import plan_batches
from liplearn.pipeline.config import load_config
from liplearn.pipeline.config_files import read_config_file
from liplearn.pipeline.fingerprints import CHANGED, case_fingerprint
from liplearn.pipeline.locations import DEFAULT_CONFIG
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
        self.fingerprints = cache(self._fingerprints)

    def is_default(self) -> bool:
        """Whether the claims are those of the default run."""
        harmless = {"output", "job_seconds", "figures", "benchmarks"}
        default = load_config(read_config_file(DEFAULT_CONFIG))
        return self.config.model_dump(exclude=harmless) == default.model_dump(exclude=harmless)

    def stored(self, study: str) -> Path:
        return self.results / f"{study}.nc"

    def checksum(self, study: str) -> Path:
        """Of the results that were last joined from the batches beside it."""
        return self.results / "batches" / study / "joined.sha256"

    def findings(self, *studies: str) -> list[Path]:
        return [self.results / "findings" / f"{study}.json" for study in studies]

    def drawings(self, figure: str) -> list[Path]:
        """One for each format, starting with the PDF and the PNG."""
        return [self.reports / "figures" / f"{figure}.{end}" for end in self.config.figures.formats]

    def table(self, figure: str) -> Path:
        return self.reports / "tables" / f"{figure}.csv"

    def figure_files(self, *figures: str) -> list[Path]:
        return [path for figure in figures for path in [*self.drawings(figure), self.table(figure)]]

    def figures(self) -> list[str]:
        return [OVERVIEW, *(name for study in self.studies for name in figure_names(study))]

    def cases(self, study: str) -> dict[str, Case]:
        return self.config.study(study).all_cases

    def case_name(self, study: str, fingerprint: str) -> str:
        """Cases that simulate the same share their batches. This one needs the most."""
        names = [name for name, own in self.fingerprints(study).items() if own == fingerprint]
        if not names:  # a cluster's job makes its plan when it leaves the queue
            raise ConfigError(CHANGED)
        return max(names, key=lambda name: self.cases(study)[name].replicates)

    def case(self, study: str, fingerprint: str) -> Case:
        return self.cases(study)[self.case_name(study, fingerprint)]

    def batches(self, study: str) -> list[Path]:
        folder, seconds = self.results / "batches" / study, self.config.job_seconds
        return [
            batch
            for fingerprint in dict.fromkeys(self.fingerprints(study).values())
            for batch in plan_batches(self.case(study, fingerprint), folder / fingerprint, seconds)
        ]

    def cost(self, study: str, fingerprint: str, first: str, stop: str) -> Cost:
        return self.case(study, fingerprint).cost(int(stop) - int(first))

    def _fingerprints(self, study: str) -> dict[str, str]:
        cases = self.cases(study).items()
        return {name: case_fingerprint(study, case, self.config.seed) for name, case in cases}

    def _stored_studies(self) -> list[str]:
        studies = [study for study in STUDIES if self.stored(study).is_file()]
        if not studies:
            raise ConfigError(f"There is nothing to redraw: {self.results} holds no STUDY.nc.")
        if absent := ", ".join(study for study in self.config.studies if study not in studies):
            print(f"Skipped, since {self.results} has no file for them: {absent}.", file=sys.stderr)
        return studies
