"""NetCDF files that are versioned, checksummed, and the same from one run to the next."""

import hashlib
from pathlib import Path

import xarray as xr

from liplearn.errors import FileError
from liplearn.files.atomic import replacing
from liplearn.files.damage import check_netcdf

# HDF5 leaves its strings without a checksum, and ignores what follows a file's end. So one of the
# whole file is put there. Another program that changes the file drops it.
SEAL = b"liplearn sha256 "
SEAL_BYTES = len(SEAL) + hashlib.sha256().digest_size


def write_sealed(dataset: xr.Dataset, path: Path, version: int) -> None:
    dataset = dataset.drop_encoding().assign_attrs(format_version=version)
    encoding = {
        name: {"zlib": True, "complevel": 1, "fletcher32": True}
        for name, values in dataset.data_vars.items()
        if values.dtype.kind in "fi" and values.ndim and values.size
    }
    with replacing(path) as partial:
        dataset.to_netcdf(partial, engine="netcdf4", encoding=encoding)
        with partial.open("r+b") as file:
            file.write(SEAL + hashlib.file_digest(file, "sha256").digest())


def read_sealed(path: Path, remedy: str) -> xr.Dataset:
    try:
        content = path.read_bytes()
        _check(content, path)
        return xr.load_dataset(content, engine="netcdf4")  # from memory, so without locks
    except (OSError, RuntimeError, ValueError) as error:
        raise FileError(f"{path} is damaged or incomplete ({error}). {remedy}") from error


def check_version(dataset: xr.Dataset, path: Path, version: int) -> None:
    if (found := dataset.attrs.get("format_version")) != version:
        raise FileError(
            f"{path} has format version {found}, and this liplearn reads {version}. "
            "Upgrade liplearn if the file is from a later release."
        )


def _check(content: bytes, path: Path) -> None:
    seal = content[-SEAL_BYTES:]
    if not seal.startswith(SEAL):
        check_netcdf(path)
    elif seal != SEAL + hashlib.sha256(memoryview(content)[:-SEAL_BYTES]).digest():
        raise OSError("its checksum is wrong")
