"""The variables of a NetCDF file as columns, one row a point of their grid."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import xarray as xr

from liplearn.files.tables.cells import Cells, name_key, quoted
from liplearn.files.tables.options import FileOptions, check_shape


def read_netcdf(path: Path, asked: Sequence[str], options: FileOptions) -> Cells:
    keys = set(map(name_key, asked))
    with xr.open_dataset(path, engine="netcdf4", decode_timedelta=False) as dataset:
        variables = {str(name): variable for name, variable in dataset.variables.items()}
        wanted = [variables[name] for name in variables if name_key(name) in keys]
        largest = max(wanted or variables.values(), key=lambda v: v.size, default=None)
        if largest is None or not largest.dims:
            raise ValueError("it has no such variable along a dimension")
        check_shape(largest.size, len(variables))

        def is_column(name: str) -> bool:
            variable = variables[name]
            if not variable.dims or not set(variable.dims) <= set(largest.dims):
                return False
            counts_rows = variable.dims == largest.dims == (name,) and np.array_equal(
                variable, np.arange(variable.size)
            )
            return name_key(name) in keys or not counts_rows

        # Coordinates lead, as they do in a table.
        names = sorted(filter(is_column, variables), key=lambda name: name not in dataset.coords)
        body = dataset[names].to_dataframe(dim_order=largest.dims).reset_index()[names]
    body.index += 1
    others = [name for name in variables if name not in names]
    notes = (f"Left out as not measured at each row: {quoted(others)}.",) if others else ()
    return Cells(body, names, notes=notes, is_grid=sum(size > 1 for size in largest.shape) > 1)
