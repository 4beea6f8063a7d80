"""The files of a study's results, and of its batches."""

from pathlib import Path

import xarray as xr

from liplearn.files.sealed import check_version, read_sealed, write_sealed

FORMAT_VERSION = 1


def write_results(results: xr.Dataset, path: Path) -> None:
    write_sealed(results, path, FORMAT_VERSION)


def read_results(path: Path) -> xr.Dataset:
    results = read_sealed(path, "Copy it again, or delete it and run again.")
    check_version(results, path, FORMAT_VERSION)
    return results
