"""Joins a study's batches into one file, which holds all that later stages need."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from liplearn.files.atomic import replacing
from liplearn.files.results import read_results, write_results
from liplearn.pipeline.sources import digest
from liplearn.studies import part


def run(
    study: str,
    batches: list[Path],
    cases: dict[str, Any],
    fingerprints: list[str],
    seed: int,
    smoke_test: int,
    results: Path,
    checksum: Path,
) -> None:
    """Each case has its settings in `cases`, and its batches in the folder of its fingerprint."""
    each, labels, versions = [], [], set()
    for settings, fingerprint in zip(cases.values(), fingerprints, strict=True):
        own = [read_results(path) for path in batches if path.parent.name == fingerprint]
        versions |= {entry for batch in own for entry in json.loads(batch.attrs["versions"])}
        # A variable without `replicate` is an example from a batch's first one, so keep the first.
        whole = xr.concat(
            own, "replicate", data_vars="minimal", coords="minimal", compat="override", join="exact"
        )
        each.append(whole.sel(replicate=range(settings["replicates"])))
        labels.append(part(study, "settings").Case.model_validate(settings).labels())

    joined = xr.concat(
        each, "case", data_vars="all", coords="minimal", compat="override", join="outer"
    )
    joined.coords["case"] = "case", list(cases), {"long_name": "name of the case"}
    for key, example in {key: value for row in labels for key, value in row.items()}.items():
        values = [row.get(key, "" if isinstance(example, str) else np.nan) for row in labels]
        joined.coords[key] = "case", values, {"long_name": key.replace("_", " ")}
    joined.attrs = {
        "study": study,
        "seed": str(seed),  # it may be too large for any NetCDF integer
        "smoke_test": smoke_test,
        "settings": json.dumps(cases),
        "versions": json.dumps(sorted(versions, key=str.lower)),
    }
    write_results(joined, results)
    with replacing(checksum) as partial:
        partial.write_text(digest(results.read_bytes()))
