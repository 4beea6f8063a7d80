"""Joins a study's batches into one file, which holds all that later stages need."""

import json
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from liplearn.files.results import read_results, write_results


def run(
    inputs: list[Path],
    outputs: list[Path],
    study: str,
    cases: dict[str, dict[str, Any]],
    seed: int,
    smoke_test: bool,
) -> None:
    paths, joined, versions = iter(inputs), [], set()
    for case in cases.values():
        batches = [read_results(path) for path in islice(paths, case["batches"])]
        versions |= {entry for batch in batches for entry in json.loads(batch.attrs["versions"])}
        # A variable without `replicate` is an example from a batch's first one, so keep the first.
        whole = xr.concat(
            batches,
            "replicate",
            data_vars="minimal",
            coords="minimal",
            compat="override",
            join="exact",
        )
        joined.append(whole.sel(replicate=range(case["settings"]["replicates"])))

    results = xr.concat(
        joined, "case", data_vars="all", coords="minimal", compat="override", join="outer"
    )
    results.coords["case"] = "case", list(cases), {"long_name": "name of the case"}
    labels = [case["labels"] for case in cases.values()]
    for key, example in {key: value for row in labels for key, value in row.items()}.items():
        values = [row.get(key, "" if isinstance(example, str) else np.nan) for row in labels]
        results.coords[key] = "case", values, {"long_name": key.replace("_", " ")}
    results.attrs = {
        "study": study,
        "seed": str(seed),  # it may be too large for any NetCDF integer
        "smoke_test": int(smoke_test),
        "settings": json.dumps({name: case["settings"] for name, case in cases.items()}),
        "versions": json.dumps(sorted(versions, key=str.lower)),
    }
    write_results(results, outputs[0])
