"""One batch of replicates of one case."""

import json
import sys
from importlib import metadata
from pathlib import Path
from platform import python_version
from typing import Any

from liplearn.errors import ConfigError
from liplearn.files.results import write_results
from liplearn.pipeline.fingerprints import CHANGED, case_fingerprint
from liplearn.simulation.seeds import replicate_seed
from liplearn.studies import part

LIBRARIES = {
    "liplearn": "liplearn",
    "numpy": "numpy",
    "scipy": "scipy",
    "xarray": "xarray",
    "sklearn": "scikit-learn",
    "jax": "jax",
}


def run(
    study: str,
    settings: dict[str, Any],
    seed: int,
    first: int,
    stop: int,
    fingerprint: str,
    batch: Path,
) -> None:
    # The job is not told the role, and an extension need meet no assumption.
    case = part(study, "settings").Case.model_validate(settings | {"role": "extension"})
    simulation = part(study, "simulation")
    if case_fingerprint(study, case, seed) != fingerprint:
        raise ConfigError(CHANGED)
    data = case.model_dump(mode="json", include=case.DATA)
    seeds = [replicate_seed(seed, study, data, replicate) for replicate in range(first, stop)]
    results = simulation.simulate(case, seeds)
    results.coords["replicate"] = "replicate", list(range(first, stop)), {"long_name": "replicate"}

    used = [
        f"{name} {metadata.version(name)}"
        for module, name in LIBRARIES.items()
        if module in sys.modules
    ]
    results.attrs["versions"] = json.dumps([f"Python {python_version()}", *used])
    write_results(results, batch)
