import formulas
import numpy as np
import pytest

from liplearn.kernels.learners import Learners


@pytest.mark.parametrize("allowance", [None, 0.4])
def test_each_learner_predicts_from_its_own_past(allowance):
    rng = np.random.default_rng(0)
    X = rng.random((150, 3, 2))
    y = np.sin(4 * X) + rng.uniform(-0.2, 0.2, X.shape)
    learners = Learners(np.full((3, 2), 0 if allowance else 4), 2, 2, 1.0, allowance)
    out = np.empty((2, 3, 2))
    learners.step(X[0], y[0], out)
    assert not out.any()
    for step in range(1, len(X)):
        learners.step(X[step], y[step], out)
        for row, output in np.ndindex(3, 2):
            past = X[:step, row], y[:step, row, output]
            lipschitz = formulas.lacki_constant(*past, allowance) if allowance else 4
            expected = formulas.envelopes(*past, X[step, row][None], lipschitz)
            np.testing.assert_allclose(out[:, row, output], np.ravel(expected), atol=1e-12)


def test_a_fixed_constant_keeps_few_samples_at_one_point():
    learners, out = Learners([[1.0]], 1, 2, 1.0), np.empty((2, 1, 1))
    noise = np.random.default_rng(1).random(5000)
    for value in noise:
        learners.step(np.zeros((1, 1)), np.array([[value]]), out)
    records = (noise == np.minimum.accumulate(noise)) | (noise == np.maximum.accumulate(noise))
    assert learners.sizes() == [records.sum()]


def test_a_diverged_row_gives_nan_and_spares_the_others():
    learners, out = Learners(np.ones((2, 1)), 1, 2, 1.0), np.empty((2, 2, 1))
    learners.step(np.zeros((2, 1)), np.ones((2, 1)), out)
    learners.step(np.array([[np.inf], [2.0]]), np.ones((2, 1)), out)
    np.testing.assert_array_equal(out[..., 0], [[np.nan, 3], [np.nan, -1]])
    assert learners.sizes() == [1, 2]
