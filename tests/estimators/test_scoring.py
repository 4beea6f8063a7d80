import numpy as np
import pytest

from liplearn import LipschitzNetwork, LipschitzRegressor


@pytest.mark.parametrize("model", [LipschitzRegressor(1.0), LipschitzNetwork(1.0, steps=1)])
def test_every_method_refuses_masked_values(model):
    X, y = np.arange(4.0)[:, None], np.arange(4.0)
    masked_X, masked_y = np.ma.masked_equal(X, 2), np.ma.masked_equal(y, 2)
    model.fit(np.ma.array(X), np.ma.array(y))
    for method, *arguments in [
        (model.fit, masked_X, y),
        (model.fit, X, masked_y),
        (model.predict, masked_X),
        (model.score, masked_X, y),
        (model.score, X, masked_y),
        (model.score, X, y, masked_y),
    ]:
        with pytest.raises(ValueError, match="masked"):
            method(*arguments)
