import formulas
import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsRegressor, RadiusNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

from liplearn import ClippedRegressor, LipschitzInterpolator, RefutedConstants
from liplearn.problems.contenders import Clipped
from liplearn.problems.spaces import Space

rng = np.random.default_rng(0)
X, QUERIES = rng.random((400, 1)), rng.random((200, 1))
y = abs(X[:, 0] - 0.4) + rng.uniform(-0.1, 0.1, 400)
BOUNDS = LipschitzInterpolator(2.0, noise_bound=0.1)


def test_it_clips_to_the_plain_formula_and_so_only_nears_the_target():
    line, truth = LinearRegression().fit(X, y).predict(QUERIES), abs(QUERIES[:, 0] - 0.4)
    clipped = ClippedRegressor(LinearRegression(), BOUNDS).fit(X, y).predict(QUERIES)
    ceiling, floor = formulas.envelopes(X, y, QUERIES, 2)
    np.testing.assert_allclose(clipped, np.clip(line, floor - 0.1, ceiling + 0.1))
    assert (abs(clipped - truth) <= abs(line - truth)).all()
    assert abs(clipped - truth).max() < abs(line - truth).max() / 2


def test_the_studys_contender_is_the_public_estimator():
    contender = Clipped(2.0, (-0.1, 0.1), Space(1))
    contender.fit(X, y)
    contender.bandwidth = 0.3
    public = ClippedRegressor(RadiusNeighborsRegressor(0.3), BOUNDS).fit(X, y)
    np.testing.assert_allclose(contender.predict(QUERIES), public.predict(QUERIES))


@pytest.mark.parametrize("outputs", [1, 3])
def test_columns_of_outputs_keep_their_shape(outputs):
    model = ClippedRegressor(DecisionTreeRegressor(max_depth=1), BOUNDS)
    assert model.fit(X, np.tile(y[:, None], outputs)).predict(QUERIES).shape == (200, outputs)


@pytest.mark.filterwarnings("error")
def test_it_is_tuned_on_a_table_like_any_regressor():
    model = ClippedRegressor(KNeighborsRegressor(), BOUNDS)
    search = GridSearchCV(model, {"regressor__n_neighbors": [1, 15]})
    assert search.fit(pd.DataFrame({"x": X[:, 0]}), y).best_estimator_.regressor_.n_neighbors == 15
    assert list(search.feature_names_in_) == ["x"]


@pytest.mark.parametrize(
    ("bounds", "error", "cause"),
    [
        (LipschitzInterpolator(0.1, noise_bound=0.1), RefutedConstants, "refute"),
        (LipschitzInterpolator(2.0), ValueError, "noise_bound"),
        (LinearRegression(), ValueError, "predict_bounds"),
    ],
    ids=["refuted", "no noise bound", "no bounds"],
)
def test_bounds_that_cannot_be_trusted_stop_the_fit(bounds, error, cause):
    model = ClippedRegressor(LinearRegression(), bounds)
    with pytest.raises(error, match=cause):
        model.fit(X, y)
    with pytest.raises(NotFittedError):
        model.predict(QUERIES)
