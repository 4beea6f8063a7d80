"""`liplearn fit --save` of release 0.1.0 wrote these models, and its `--predict` these values."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd

RELEASED = Path(__file__).parents[1] / "released"


def released(name):
    model = pickle.loads((RELEASED / f"{name}.pkl").read_bytes())
    return model, *(pd.read_csv(RELEASED / f"{name}-{p}.csv") for p in ("queries", "predictions"))


def test_a_tables_model_gives_the_predictions_and_intervals_that_it_gave():
    model, queries, expected = released("table")
    np.testing.assert_allclose(model.predict(queries), expected["predicted"])
    np.testing.assert_allclose(
        model.predict_interval(queries), expected[["interval_low", "interval_high"]].T
    )
    assert model.is_outside(queries + 2).all()


def test_a_series_model_gives_the_free_run_that_it_gave():
    model, queries, expected = released("series")
    np.testing.assert_allclose(model.replay(queries[["u"]], queries["y"]), expected["predicted"])
