"""Opens the pickles of `liplearn fit --save`, which may name only the classes that it writes."""

import pickle
from io import BytesIO
from pathlib import Path
from typing import Any

from liplearn.errors import FileError
from liplearn.files.models_state import is_own_model

# Those of every release. If a class moves, `find_class` must lead its old name to it.
ADMITTED = {
    "liplearn.envelopes.rounding": {"Rounding"},
    "liplearn.envelopes.envelopes": {"Envelopes"},
    "liplearn.envelopes.metric": {"Metric"},
    "liplearn.envelopes.noise_range": {"NoiseRange"},
    "liplearn.estimators.base": {"Fit"},
    "liplearn.estimators.interpolator": {"LipschitzInterpolator"},
    "liplearn.estimators.lagged": {"LaggedModel"},
    "liplearn.estimators.replicates": {"Replicates"},
    "liplearn.estimators.tuned": {"TunedInterpolator"},
    "liplearn.kernels.index": {"TreeIndex"},
    "numpy": {"dtype", "ndarray"},
    "numpy._core.multiarray": {"_reconstruct", "scalar"},
    "numpy._core.numeric": {"_frombuffer"},  # in protocol 5
}


class _ForeignName(Exception):
    pass


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if name not in ADMITTED.get(module, ()):
            raise _ForeignName(f"{module}.{name}")
        return super().find_class(module, name)


def read_pickled(path: Path) -> Any:
    content = BytesIO(path.read_bytes())
    try:
        model = _Unpickler(content).load()
    except _ForeignName as name:
        raise FileError(
            f"{path} is a pickle that names {str(name)!r}, which `liplearn fit --save` never "
            "writes. If you trust its source, open it with pickle."
        ) from None
    except Exception as error:  # a damaged pickle can raise any
        raise FileError(f"{path} is damaged or incomplete ({error}). Copy it again.") from error
    if not is_own_model(model):
        raise FileError(f"{path} is a pickle of a {type(model).__name__}, and not of a model.")
    return model
