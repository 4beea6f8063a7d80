"""Model files: NetCDF with the arrays as variables, and all else as JSON in one attribute."""

import json
import pickle
from importlib.metadata import version
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from liplearn.errors import FileError
from liplearn.files.models_pickled import read_pickled
from liplearn.files.models_state import (
    KINDS,
    fitted_state,
    is_fitted,
    is_own_model,
    model_class,
    restore,
)
from liplearn.files.sealed import check_version, read_sealed, write_sealed

FORMAT_VERSION = 1
TITLE = "liplearn model"


def save(model: object, path: str | PathLike[str]) -> None:
    """Write a fitted estimator to a NetCDF file, which holds no code. It replaces any at `path`.

    Raises ValueError, and writes nothing, if the model is not fitted or holds a user's code.
    """
    path, arrays = Path(path), dict[str, xr.Variable[Any, Any]]()
    if not is_own_model(model):
        raise _refusal(model, "model")
    if not is_fitted(model):
        raise ValueError(f"This {type(model).__name__} is not fitted. Fit it, and then save it.")
    description = json.dumps(_encode(model, "model", arrays))
    if not path.parent.is_dir():
        raise FileError(f"{path} could not be written: its folder does not exist.")
    attributes = {"title": TITLE, "liplearn_version": version("liplearn"), "model": description}
    write_sealed(xr.Dataset(arrays, attrs=attributes), path, FORMAT_VERSION)


def load(path: str | PathLike[str]) -> Any:
    """The model in a file that `save` or `liplearn fit --save` wrote, in this release or before.

    Raises OSError, with the file's name and the cause, for any other file.
    """
    path = Path(path)
    with path.open("rb") as file:
        start = file.read(4)
    if start.startswith(pickle.PROTO):
        return read_pickled(path)
    if not start.startswith((b"\x89HDF", b"CDF")):
        raise FileError(f"{path} is damaged, or is not a model file: it is not NetCDF or a pickle.")
    stored = read_sealed(path, "Copy it again, or save the model again.")
    if str(stored.attrs.get("title")) != TITLE:
        raise FileError(f"{path} is not a model file. It may hold a study's results, or data.")
    check_version(stored, path, FORMAT_VERSION)
    try:
        return _decode(json.loads(stored.attrs["model"]), stored)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise FileError(
            f"{path} holds a model that this liplearn cannot read ({error!r}). It was edited, or "
            f"needs a later release: it is from liplearn {stored.attrs.get('liplearn_version')}."
        ) from error


def _encode(value: Any, name: str, arrays: dict[str, xr.Variable[Any, Any]]) -> Any:
    """As JSON. Its arrays go into `arrays`, named after their places in the model."""

    def entries(values: dict[str, Any], prefix: str) -> dict[str, Any]:
        return {key: _encode(each, f"{prefix}.{key}", arrays) for key, each in values.items()}

    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, Real):
        return float(value)
    if isinstance(value, list | tuple | range):
        items = [_encode(item, f"{name}.{i}", arrays) for i, item in enumerate(value)]
        return {"tuple": items} if isinstance(value, tuple) else items
    if is_own_model(value):
        parameters = entries(value.get_params(deep=False), f"{name}.parameters")
        fitted = entries(fitted_state(value), name) if is_fitted(value) else None
        return {"kind": type(value).__name__, "parameters": parameters, "fitted": fitted}
    if type(value) is np.random.RandomState:
        if isinstance(state := value.get_state(), tuple):  # a Mersenne twister's
            return {"random_state": _encode(state, name, arrays)}
    elif hasattr(value, "__array__") and (array := np.asarray(value)).dtype.kind in "fiu":
        array = array.astype(np.float64 if array.dtype.kind == "f" else np.int64)
        arrays[name] = xr.Variable([f"{name}_{axis}" for axis in range(array.ndim)], array)
        return {"array": name}
    raise _refusal(value, name)


def _decode(value: Any, stored: xr.Dataset) -> Any:
    def entries(values: dict[str, Any]) -> dict[str, Any]:
        return {key: _decode(each, stored) for key, each in values.items()}

    match value:
        case list():
            return [_decode(item, stored) for item in value]
        case {"tuple": items}:
            return tuple(_decode(items, stored))
        case {"array": name}:
            return np.array(stored[name].values)
        case {"random_state": state}:
            generator = np.random.RandomState()
            generator.set_state(_decode(state, stored))
            return generator
        case dict():
            model = model_class(value["kind"])(**entries(value["parameters"]))
            if value["fitted"] is not None:
                restore(model, entries(value["fitted"]))
            return model
    return value


def _refusal(value: object, name: str) -> ValueError:
    kind, place = type(value), name.replace(".parameters", "")
    parents = [parent.__name__ for parent in kind.__mro__[1:] if parent.__name__ in KINDS]
    what = f"a {kind.__name__}, which is not one of the estimators that it can describe"
    if parents:
        what = f"a {kind.__name__}, which is a subclass of {parents[0]}"
    elif callable(value):
        what = "a function"
    return ValueError(
        f"A model file holds no code, and {place} is {what}. Use pickle for this model."
    )
