"""Making the dataset of a batch, and reading a study's results case by case."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

type Variable = xr.Variable[Any, Any]


def variable(dimensions: str, values: ArrayLike, long_name: str) -> Variable:
    """`dimensions` are separated by spaces."""
    return xr.Variable(dimensions.split(), np.asarray(values), {"long_name": long_name})


def sample_sizes(sizes: Sequence[int]) -> dict[str, Variable]:
    return {"n": variable("n", sizes, "sample size")}


def each_case(results: xr.Dataset) -> Iterator[tuple[str, xr.Dataset]]:
    for name in results["case"].values:
        yield str(name), results.sel(case=name)


def label(case: xr.Dataset, name: str) -> Any:
    """A coordinate of one case, as a Python value."""
    return case[name].item()


def has(case: xr.Dataset, name: str) -> bool:
    """Whether this case recorded a variable. Those that only other cases have are NaN."""
    return name in case and bool(case[name].notnull().any())
