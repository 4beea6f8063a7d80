"""Protects results that this folder's batches cannot restore: copies, and older releases'."""

import json
import shutil
import sys
from contextlib import suppress

from pydantic import ValidationError

from liplearn.errors import ConfigError
from liplearn.pipeline.fingerprints import file_digest
from liplearn.pipeline.plan import Plan
from liplearn.studies import part
lazy from liplearn.files.results import read_results


def refuse_other_settings(plan: Plan) -> None:
    for study in _copied_studies(plan):
        if not _has_the_settings(plan, study):
            raise ConfigError(
                f"{plan.stored(study)} has other settings than the config, and no batches of this "
                "release to restore it from. Add --config redraw=true to draw it, or move it away "
                "to simulate anew."
            )


def keep_copies(plan: Plan) -> None:
    """Other code or another CPU may have given other numbers for the same settings."""
    for path in map(plan.stored, _copied_studies(plan)):
        kept = plan.results / "earlier" / f"{path.stem}-{file_digest(path)[:12]}.nc"
        kept.parent.mkdir(exist_ok=True)
        shutil.copyfile(path, kept)
        print(f"{path} may be simulated anew, so a copy is kept as {kept}.", file=sys.stderr)


def _copied_studies(plan: Plan) -> list[str]:
    return [
        study
        for study in ([] if plan.config.redraw else plan.studies)
        if (path := plan.stored(study)).is_file()
        and not (
            plan.checksum(study).is_file() and plan.checksum(study).read_text() == file_digest(path)
        )
    ]


def _has_the_settings(plan: Plan, study: str) -> bool:
    stored = read_results(plan.stored(study)).attrs
    read = part(study, "settings").Case.model_validate  # which fills in the keys added since
    with suppress(ValidationError):
        cases = {name: read(case) for name, case in json.loads(stored["settings"]).items()}
        theirs, ours = (
            {name: case.model_dump(mode="json") for name, case in each.items()}
            for each in [cases, plan.cases(study)]
        )
        return (int(stored["seed"]), theirs) == (plan.config.seed, ours)
    return False
