import pickle
from pathlib import Path

import numpy as np
import pytest

from liplearn import RefutedConstants


def load(name):
    return pickle.loads(Path(__file__).with_name(f"{name}-0.1.0.pickle").read_bytes())


@pytest.mark.parametrize(
    "name",
    ["interpolator", "interpolator-metric", "interpolator-single", "interpolator-refuted", "lacki"],
)
def test_a_pickle_of_the_first_release_gives_the_answers_that_it_gave(name):
    model, arguments, answers = load(name)
    for copy in [model, pickle.loads(pickle.dumps(model))]:
        for method, answer in answers.items():
            result = getattr(copy, method)(*arguments)
            if method == "predict_bounds":  # now rounded outwards, in the precision of the data
                wider = (np.array(result) - answer).T * [-1, 1]
                assert 0 <= wider.min() <= wider.max() < (1e-6 if "single" in name else 1e-13)
            else:
                np.testing.assert_allclose(result, answer, rtol=1e-14)


@pytest.mark.parametrize("name", ["interpolator", "interpolator-single"])
def test_it_has_the_methods_that_came_later(name):
    model, (queries,), _ = load(name)
    lower, upper = model.predict_bounds(queries, radius=0.1)
    np.testing.assert_array_equal(model.compact().predict_bounds(queries, 0.1), (lower, upper))
    assert model.predict_gradient(queries).shape == (*lower.shape, model.n_features_in_)
    best = model.maximize(queries[0] - 0.1, queries[0] + 0.1, "upper", output=0)
    assert best.value <= upper.flat[0]
    model.compact().partial_fit(queries, model.predict(queries))
    model.remove([0]).set_params(noise_bound=0.1, outliers=1).partial_fit(queries, upper + 9)
    with pytest.raises(RefutedConstants, match="outliers=1"):
        model.predict_bounds(queries)


def test_it_goes_on_learning_and_can_be_refuted():
    model, (queries,), _ = load("interpolator-single")
    lower, upper = model.partial_fit([[0.5, 0]], [0.5]).predict_bounds([[0.5, 0]])
    np.testing.assert_allclose([lower, upper], 0.5, atol=1e-6)
    for refuted in [model.partial_fit([[0.5, 0]], [0.6]), load("interpolator-refuted")[0]]:
        with pytest.raises(RefutedConstants):
            refuted.predict_bounds(queries)
