import re

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

COUNT = 400


def plant():
    rng = np.random.default_rng(0)
    columns = {
        "gas": rng.gamma(1.4, 170, COUNT).clip(2, 1479).round(),
        "valve": rng.integers(0, 2, COUNT).astype(float),
        "y": rng.uniform(420, 496, COUNT).round(2),
    }
    return pd.DataFrame(columns)


@pytest.mark.parametrize("is_series", [False, True])
@pytest.mark.parametrize("count", [3, 120])
@pytest.mark.parametrize(
    ("column", "markers"),
    [
        ("y", [-999]),
        ("y", [0]),
        ("y", [1e30]),
        ("y", [float(np.float32(-999.9))]),
        ("gas", [-200]),
        ("gas", [-999, 9999]),
        ("valve", [-99]),
    ],
)
def test_a_repeated_marker_stops_the_fit_and_the_message_gives_a_remedy_that_works(
    read, column, markers, count, is_series
):
    frame = plant()
    rows = np.random.default_rng(1).permutation(COUNT)[: count * len(markers)]
    frame.loc[rows, column] = np.repeat(markers, count)
    place = rf"column '{column}' has \S+ in rows {min(rows[:count]) + 2}, .*likely a marker"
    with pytest.raises(ValueError, match=place) as refusal:
        read(frame, is_series=is_series)
    remedy = re.search("missing to (.*) to leave", str(refusal.value))[1]
    remedy = remedy.replace("'", "").split(" and ")
    assert read(frame, missing=remedy).y.tolist() == frame.y.drop(rows).tolist()
    assert len(read(frame, real=remedy).y) == len(read(frame, to_predict=True).y) == COUNT


@pytest.mark.parametrize(
    ("column", "value"), [("y", -999), ("y", 4632.6), ("y", 46.3), ("gas", -999)]
)
def test_a_lone_wild_value_is_left_out_unless_it_is_called_real(read, column, value):
    frame = plant()
    frame.loc[100, column] = value
    table = read(frame, is_series=True)
    assert table.y.tolist() == frame.y.drop(100).tolist()
    assert np.flatnonzero(np.diff(table.runs)).tolist() == [99]
    assert re.search(rf"'{column}': row 102 \({value}\).*real", table.notes[0])
    assert len(read(frame, real=value).y) == COUNT


def test_many_different_far_values_are_a_regime_and_are_kept(read):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"y": np.r_[rng.normal(0, 1, 3000), rng.normal(500, 1, 20)]})
    assert len(read(frame.sample(frac=1, random_state=0)).y) == 3020


HONEST = {
    "lognormal": lambda rng: rng.lognormal(0, 2, COUNT),
    "Pareto": lambda rng: rng.pareto(1.5, COUNT),
    "mostly zero": lambda rng: rng.lognormal(2, 1, COUNT) * (rng.random(COUNT) < 0.3),
    "rare dummy": lambda rng: 1.0 * (rng.random(COUNT) < 0.01),
    "doses": lambda rng: rng.choice([0, 0.1, 0.2, 0.5, 1, 2, 5, 10, 100, 1000], COUNT),
    "saturated": lambda rng: rng.normal(90, 10, COUNT).clip(max=99),
    "steps": lambda rng: np.repeat(np.r_[0, rng.uniform(40, 50, 38), 0], 10),
    "decay": lambda rng: 100 * 0.3 ** np.arange(COUNT) + rng.normal(0, 0.01, COUNT),
    "step response": lambda rng: (
        lfilter([1], [1, -0.3], np.arange(COUNT) > 9) + rng.normal(0, 0.005, COUNT)
    ).round(3),
}


@pytest.mark.parametrize("kind", HONEST)
def test_honest_columns_keep_every_row(read, kind):
    frame = pd.DataFrame({seed: HONEST[kind](np.random.default_rng(seed)) for seed in range(10)})
    assert len(read(frame.add_prefix("x").assign(y=plant().y), is_series=True).y) == COUNT
