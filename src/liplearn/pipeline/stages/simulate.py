"""One batch of replicates of one case."""

import json
import sys
from importlib import metadata
from pathlib import Path
from platform import python_version
from typing import Any

from liplearn.errors import FileError
from liplearn.files.results import write_results
from liplearn.pipeline.fingerprints import case_version
from liplearn.simulation.seeds import replicate_seed
from liplearn.studies import part

LIBRARIES = {
    "liplearn": "liplearn",
    "numpy": "numpy",
    "scipy": "scipy",
    "xarray": "xarray",
    "sklearn": "scikit-learn",
    "jax": "jax",
    "optax": "optax",
}


def run(
    inputs: list[Path],
    outputs: list[Path],
    study: str,
    settings: dict[str, Any],
    seed: int,
    version: str,
    first: int,
    stop: int,
) -> None:
    case = part(study, "settings").Case.model_validate(settings)
    simulation = part(study, "simulation")
    if case_version(study, case, seed) != version:
        raise FileError("The config, code or data of this case changed during the run. Run again.")
    data = case.model_dump(mode="json", include=case.DATA)
    seeds = [replicate_seed(seed, study, data, replicate) for replicate in range(first, stop)]
    batch = simulation.simulate(case, seeds)
    batch.coords["replicate"] = "replicate", list(range(first, stop)), {"long_name": "replicate"}

    used = [
        f"{name} {metadata.version(name)}"
        for module, name in LIBRARIES.items()
        if module in sys.modules
    ]
    batch.attrs["versions"] = json.dumps([f"Python {python_version()}", *used])
    write_results(batch, outputs[0])
