"""The hash of all that a job depends on, which alone decides whether its files are current."""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from liplearn.pipeline.sources import Name, code_digest, digest
from liplearn.studies.cases import Case

CHANGED = "The config, code or data of this case changed during the run. Run again."


def fingerprint(
    settings: object = None, code: Iterable[str] = (), files: Iterable[Path] = ()
) -> str:
    """`code` lists modules, or definitions as `module:name`."""
    # No paths, so that a checkout can move.
    digests = [code_digest(Name(*name.split(":"))) for name in code], list(map(file_digest, files))
    return digest(json.dumps([settings, digests], sort_keys=True).encode())[:12]


def case_fingerprint(study: str, case: Case, seed: int) -> str:
    """Names the folder of a case's batches, so that no batch is ever taken for another."""
    own = [f"liplearn.studies.{study}.{name}" for name in ["settings:Case", "simulation:simulate"]]
    code = ["liplearn.pipeline.stages.simulate", *own]
    plug_ins = [code_digest(Name(module), *case.option_texts()) for module in case.modules()]
    return fingerprint([seed, case.simulated_settings(), plug_ins], code, case.files())


@cache
def file_digest(path: Path) -> str:
    return digest(path.read_bytes())
