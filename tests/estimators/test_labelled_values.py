"""A value that pandas labels in another order than the features must not be read by position."""

import pandas as pd
import pytest

from liplearn import LipschitzInterpolator, SlopeInterpolator, reach

X = pd.DataFrame({"x": [0.0], "u": [0.0]})
SWAPPED = pd.Series({"u": 0.0, "x": 0.5})
MODEL = SlopeInterpolator([(1, 1), (0, 0)], 0).fit(X, [0.0])


@pytest.mark.parametrize(
    "call",
    [
        lambda value: MODEL.predict_bounds(X, value),
        lambda value: MODEL.predict_bounds(X, value.to_frame().T),
        lambda value: MODEL.maximize(-1, value),
        lambda value: LipschitzInterpolator(1, 0, scale=value).fit(X, [0.0]),
        lambda value: LipschitzInterpolator(1, 0, input_noise_bound=value).fit(X, [0.0]),
        lambda value: SlopeInterpolator(pd.DataFrame({"low": value, "high": value})).fit(X, [0.0]),
        lambda value: reach(LipschitzInterpolator(1, 0).fit(X, X), value, value, [[]]),
    ],
)
def test_only_the_order_of_the_features_is_taken(call):
    call(SWAPPED[["x", "u"]])
    with pytest.raises(ValueError, match=r"labelled \['u', 'x'\]"):
        call(SWAPPED)
