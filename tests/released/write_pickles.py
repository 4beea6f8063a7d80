"""Run under release 0.1.0. Each file holds a model, some arguments, and what it made of them."""

import pickle
from contextlib import suppress
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist

from liplearn import LACKI, LipschitzInterpolator


def write(name, model, *arguments):
    answers = {"predict": model.predict(*arguments)}
    with suppress(AttributeError, ValueError):
        answers["predict_bounds"] = model.predict_bounds(*arguments)
    file = Path(__file__).with_name(f"{name}-0.1.0.pickle")
    file.write_bytes(pickle.dumps((model, arguments, answers)))


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    X, queries = rng.random((40, 2)), rng.random((5, 2))
    y = np.sin(X) + rng.uniform(0, 0.1, X.shape)
    line = np.float32(X * [1, 0])

    norm = {"p": 1, "alpha": 0.8, "scale": [1, 2]}
    write("interpolator", LipschitzInterpolator([2, 3], [0, 0.1], **norm).fit(X, y), queries)
    write("interpolator-metric", LipschitzInterpolator(2, metric=cdist).fit(X, y[:, 0]), queries)
    write("interpolator-single", LipschitzInterpolator(1, 0).fit(line, X[:, 0]), queries)
    write("interpolator-refuted", LipschitzInterpolator(0.1, 0).fit(X, y[:, 0]), queries)
    write("lacki", LACKI(0.05, kappa=1.5).fit(X, y[:, 0]).set_params(kappa=9), queries)
