"""NetCDF results: self-describing, checksummed, and the same from one run to the next."""

from pathlib import Path

import xarray as xr

from liplearn.files.atomic import replacing

FORMAT_VERSION = 1


def write_results(results: xr.Dataset, path: Path) -> None:
    results = results.drop_encoding().assign_attrs(format_version=FORMAT_VERSION)
    encoding = {
        name: {"zlib": True, "complevel": 1, "fletcher32": True}
        for name, values in results.data_vars.items()
        if values.dtype.kind in "fi" and values.ndim and values.size
    }
    with replacing(path) as partial:
        results.to_netcdf(partial, engine="netcdf4", encoding=encoding)


def read_results(path: Path) -> xr.Dataset:
    try:
        results = xr.load_dataset(path, engine="netcdf4")
    except (OSError, RuntimeError) as error:
        raise OSError(
            f"{path} is damaged or incomplete ({error}). Copy it again, or delete it and run again."
        ) from error
    version = results.attrs.get("format_version")
    if version != FORMAT_VERSION:
        raise OSError(
            f"{path} has format version {version}, and this liplearn reads {FORMAT_VERSION}. "
            "Upgrade liplearn if the file is from a later release."
        )
    return results
