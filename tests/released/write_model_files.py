"""Wrote format-1/. Those files are never written again: a new format gets a folder of its own."""

import json
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

import liplearn
from liplearn import LACKI, LaggedModel, LipschitzInterpolator, TunedInterpolator
from liplearn.estimators.bounded import TunedWithBounds
from liplearn.files.models import FORMAT_VERSION

if __name__ == "__main__":
    folder = Path(__file__).with_name(f"format-{FORMAT_VERSION}")
    folder.mkdir()
    rng = np.random.default_rng(0)
    X = pd.DataFrame(np.tile(rng.random((20, 2)), (2, 1)), columns=["angle °", "2"])
    Y = np.sin(9 * X.to_numpy()) + rng.uniform(0, 0.01, X.shape)
    y, queries = Y[:, 0], X[:4] + np.c_[[0, 0.01, 0.1, 2]]

    norm = {"p": 1, "alpha": 0.8, "scale": [1, 2]}
    interpolator = LipschitzInterpolator([9, 10], [(0, 0.1), (-0.1, 0.1)], **norm)
    network = liplearn.LipschitzNetwork(9, width=4, depth=1, random_state=np.random.RandomState(0))
    options = {"input_noise_bound": [0.001, 0], "outliers": 1}
    slopes = liplearn.SlopeInterpolator([(-9, 9), (-9, 10)], 0.01, **options)
    refuted = LipschitzInterpolator(0.1, 0.01).fit(X, y)
    with suppress(liplearn.RefutedConstants):
        refuted.predict_bounds(queries)
    models = {
        "interpolator": interpolator.fit(X[:30], Y[:30]).partial_fit(X[30:], np.float32(Y[30:])),
        "refuted": refuted,
        "slopes": slopes.fit(X, Y).compact(),
        "lacki": LACKI(0.05, p=np.inf, kappa=1.5).fit(X, y).set_params(kappa=9),
        "tuned": TunedInterpolator(structure="linear + interpolation").fit(X[:20], y[:20]),
        "bounded": TunedWithBounds(LipschitzInterpolator(9, 0.01)).fit(X, y),
        "lagged": LaggedModel(TunedInterpolator(), lags=1, on_residuals=True).fit(X, y),
        "regressor": liplearn.LipschitzRegressor(2).fit(X, y),
        "network": network.fit(X, y),
    }
    answers = {name: {} for name in models}
    for name, model in models.items():
        liplearn.save(model, folder / f"{name}.nc")
        arguments = [queries, queries["2"]] if name == "lagged" else [queries]
        for method in ["predict", "predict_bounds", "predict_interval"]:
            if hasattr(model, method) and (name, method) != ("refuted", "predict_bounds"):
                answers[name][method] = np.asarray(getattr(model, method)(*arguments)).tolist()
    lines = [f"{json.dumps(name)}: {json.dumps(each)}" for name, each in answers.items()]
    (folder / "answers.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    queries.to_csv(folder / "queries.csv", index=False)
