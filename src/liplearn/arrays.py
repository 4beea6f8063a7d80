"""Names for the array types that the package passes around, and a check that they all need."""

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Integers = NDArray[np.int64]
type Booleans = NDArray[np.bool_]


def refuse_masked(*arrays: object, name: str = "The data") -> None:
    """NumPy and scikit-learn drop a mask without a word, and use the value under it."""
    for array in arrays:
        for part in array if isinstance(array, (list, tuple)) else (array,):
            if isinstance(part, np.ma.MaskedArray) and np.ma.is_masked(part):
                raise ValueError(f"{name} must have no masked values. Leave them out.")
