"""NetCDF results: self-describing, checksummed, and the same from one run to the next."""

import hashlib
from pathlib import Path

import xarray as xr

from liplearn.errors import FileError
from liplearn.files.atomic import replacing
from liplearn.files.damage import check_netcdf

FORMAT_VERSION = 1
# HDF5 leaves its strings without a checksum, and ignores what follows a file's end. So one of the
# whole file is put there. Another program that changes the file drops it.
SEAL = b"liplearn sha256 "
SEAL_BYTES = len(SEAL) + hashlib.sha256().digest_size


def write_results(results: xr.Dataset, path: Path) -> None:
    results = results.drop_encoding().assign_attrs(format_version=FORMAT_VERSION)
    encoding = {
        name: {"zlib": True, "complevel": 1, "fletcher32": True}
        for name, values in results.data_vars.items()
        if values.dtype.kind in "fi" and values.ndim and values.size
    }
    with replacing(path) as partial:
        results.to_netcdf(partial, engine="netcdf4", encoding=encoding)
        with partial.open("r+b") as file:
            file.write(SEAL + hashlib.file_digest(file, "sha256").digest())


def read_results(path: Path) -> xr.Dataset:
    try:
        content = path.read_bytes()
        _check(content, path)
        results = xr.load_dataset(content, engine="netcdf4")  # from memory, so without locks
    except (OSError, RuntimeError, ValueError) as error:
        raise FileError(
            f"{path} is damaged or incomplete ({error}). Copy it again, or delete it and run again."
        ) from error
    version = results.attrs.get("format_version")
    if version != FORMAT_VERSION:
        raise FileError(
            f"{path} has format version {version}, and this liplearn reads {FORMAT_VERSION}. "
            "Upgrade liplearn if the file is from a later release."
        )
    return results


def _check(content: bytes, path: Path) -> None:
    seal = content[-SEAL_BYTES:]
    if not seal.startswith(SEAL):
        check_netcdf(path)
    elif seal != SEAL + hashlib.sha256(memoryview(content)[:-SEAL_BYTES]).digest():
        raise OSError("its checksum is wrong")
