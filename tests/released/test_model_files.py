"""What was saved in format 1 opens in every release."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import liplearn

FOLDER = Path(__file__).with_name("format-1")
ANSWERS = json.loads((FOLDER / "answers.json").read_text())
QUERIES = pd.read_csv(FOLDER / "queries.csv")


@pytest.mark.parametrize("name", ANSWERS)
def test_a_model_file_gives_the_answers_that_it_gave(name):
    if name == "network":
        pytest.importorskip("jax")
    model = liplearn.load(FOLDER / f"{name}.nc")
    arguments = [QUERIES, QUERIES["2"]] if name == "lagged" else [QUERIES]
    for method, answer in ANSWERS[name].items():
        np.testing.assert_allclose(getattr(model, method)(*arguments), answer, rtol=1e-12)


def test_a_refuted_model_stays_refuted():
    with pytest.raises(liplearn.RefutedConstants):
        liplearn.load(FOLDER / "refuted.nc").predict_bounds(QUERIES)
