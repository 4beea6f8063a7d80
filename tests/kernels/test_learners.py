import formulas
import numpy as np
import pytest

from liplearn.envelopes.metric import Metric


@pytest.mark.parametrize("allowance", [None, 0.4])
def test_each_learner_predicts_from_its_own_past(allowance):
    rng = np.random.default_rng(0)
    X = rng.random((150, 2, 3))
    y = np.sin(4 * X) + rng.uniform(-0.2, 0.2, X.shape)
    expected = np.zeros((2, *y.shape))
    for step, output, learner in np.ndindex(149, 2, 3):
        past = X[: step + 1, :, learner], y[: step + 1, output, learner]
        lipschitz = formulas.lacki_constant(*past, allowance) if allowance else 4
        envelopes = formulas.envelopes(*past, X[None, step + 1, :, learner], lipschitz)
        expected[:, step + 1, output, learner] = np.ravel(envelopes)

    stepping, replaying = (
        Metric(2).learners(np.full((3, 2), 0 if allowance else 4), allowance) for _ in range(2)
    )
    predictions = np.empty_like(y)
    for step in range(len(X)):
        stepping.step(X[step], y[step], predictions[step])
    np.testing.assert_allclose(predictions, expected.mean(axis=0), atol=1e-12)
    np.testing.assert_allclose(replaying.replay(X, y), expected, atol=1e-12)


def test_a_fixed_constant_keeps_few_samples_at_one_point():
    learners = Metric(1).learners([[1.0]])
    noise = np.random.default_rng(1).random(5000)
    learners.replay(np.zeros((5000, 1, 1)), noise[:, None, None])
    records = (noise == np.minimum.accumulate(noise)) | (noise == np.maximum.accumulate(noise))
    assert learners.sizes() == [records.sum()]


def test_a_diverged_column_gives_nan_and_spares_the_others():
    learners, prediction = Metric(1).learners(np.ones((2, 1))), np.empty((1, 2))
    learners.step(np.zeros((1, 2)), np.ones((1, 2)), prediction)
    learners.step(np.array([[np.inf, 2.0]]), np.ones((1, 2)), prediction)
    np.testing.assert_array_equal(prediction, [[np.nan, 1]])
    assert learners.sizes() == [1, 2]


def test_shapes_that_do_not_fit_are_refused():
    learners, fitting = Metric(2).learners(np.ones((3, 2))), np.ones((2, 3))
    for position in range(3):
        arrays = [np.ones((3, 2)) if place == position else fitting for place in range(3)]
        with pytest.raises(ValueError, match="shape"):
            learners.step(*arrays)
    with pytest.raises(ValueError, match="steps"):
        learners.replay(np.ones((4, 2, 3)), np.ones((5, 2, 3)))
