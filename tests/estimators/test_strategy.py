import math

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from liplearn import LipschitzNetwork, OnlineStrategy
from liplearn.estimators.strategy import paper_schedule, power_schedule


def linear(size):
    return LinearRegression()


def network(size):
    return LipschitzNetwork(paper_schedule(size, 2), steps=20, random_state=0)


def test_the_schedules_follow_their_formulas():
    assert paper_schedule(math.exp(8), inputs=1, constant=3) == pytest.approx(6)
    assert paper_schedule(math.exp(81), inputs=2) == pytest.approx(6)
    assert power_schedule(1000, inputs=1) == pytest.approx(10)
    assert power_schedule(2**12, inputs=4, constant=0.5) == pytest.approx(2)


@pytest.mark.parametrize("make_model", [linear, network])
@pytest.mark.parametrize("change", [17, 18, 33, 34, 50])
def test_changing_the_future_moves_no_earlier_forecast(make_model, change):
    series = np.random.default_rng(0).random(80)
    altered = np.r_[series[:change], 5 - series[change:]]
    before, after = (OnlineStrategy(make_model, 2, 16).observe(s) for s in (series, altered))
    np.testing.assert_array_equal(before[: change + 1], after[: change + 1])
    assert before[change + 1] != after[change + 1]


def test_each_forecast_comes_from_the_fit_at_the_last_doubling():
    series = np.random.default_rng(0).random((70, 2))
    windows, outcomes = np.hstack([series[1:-1], series[:-2]]), series[2:]
    expected = np.full_like(outcomes, np.nan)
    for size in [8, 16, 32, 64]:
        expected[size:] = linear(size).fit(windows[:size], outcomes[:size]).predict(windows[size:])

    sizes = []
    strategy = OnlineStrategy(lambda size: sizes.append(size) or linear(size), 2, first_fit=8)
    np.testing.assert_allclose(strategy.observe(series)[2:], expected)
    assert sizes == [8, 16, 32, 64]


def test_a_stream_gives_the_forecasts_of_one_call():
    series = np.random.default_rng(0).random(40)
    whole = OnlineStrategy(linear, 3, first_fit=5).observe(series)
    strategy = OnlineStrategy(linear, 3, first_fit=5)
    strategy.observe(series[:7])
    with pytest.raises(ValueError, match="needs 1 more"):
        strategy.forecast()
    strategy.observe(series[7:8])
    for value, expected in zip(series[8:], whole[8:], strict=True):
        assert strategy.forecast() == pytest.approx(expected)
        assert strategy.observe([value]) == pytest.approx([expected])


@pytest.mark.parametrize(
    ("arguments", "later", "message"),
    [
        ((LinearRegression(),), [], "make_model"),
        ((linear, 0), [], "window"),
        ((linear, 1, 2.5), [], "first_fit"),
        ((linear,), [np.nan], "finite"),
        ((linear,), np.ma.masked_equal([1, -999], -999), "masked"),
        ((linear,), [[1, 2]], "same dimension"),
    ],
)
def test_bad_input_is_named(arguments, later, message):
    def play():
        strategy = OnlineStrategy(*arguments)
        strategy.observe([1, 2])
        strategy.observe(later)

    with pytest.raises(ValueError, match=message):
        play()
