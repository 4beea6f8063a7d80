"""The truth never leaves the bounds. No comparison here has a tolerance."""

import formulas
import numpy as np
import pytest

from liplearn import LipschitzInterpolator, SlopeInterpolator

NORMS = [{}, {"p": 1}, {"p": np.inf, "alpha": 0.5}, {"p": 3, "alpha": 0.8}]


def draw_target(rng, features, norm, centre):
    """A model's class with its constants, and two outputs that are as steep as those allow."""
    if norm is None:
        slopes = np.sort(rng.choice([-30, -0.1, 0, 0.3, 0.7, 7], (2, features, 2)))

        def target(X):
            gaps = (X - centre)[:, None]
            rises = gaps * slopes[..., 0], gaps * slopes[..., 1]
            return np.c_[np.maximum(*rises)[:, 0].sum(axis=1), np.minimum(*rises)[:, 1].sum(axis=1)]

        return SlopeInterpolator(slopes), target
    norm = norm | {"scale": rng.choice([0.1, 1, 30], features)}
    model = LipschitzInterpolator([0.7, 3], **norm)
    return model, lambda X: formulas.distances(X, [centre], **norm) * [0.7, -3]


@pytest.mark.parametrize("norm", [*NORMS, None], ids=str)
@pytest.mark.parametrize("kind", ["f8", "f4"])
def test_the_truth_stays_inside_with_all_noise_at_its_bounds(norm, kind):
    for seed in range(30):
        rng = np.random.default_rng(seed)
        features, level = rng.integers(1, 5), rng.choice([0, 1, 1e4])
        centre = rng.choice([0, 1, 1e3], features)
        model, target = draw_target(rng, features, norm, centre)
        noise, jitter = rng.choice([0, 0.1]) * np.array([-1, 3]), rng.choice([0, 0.01], features)
        jitter *= seed % 2
        model.set_params(noise_bound=[noise] * 2, input_noise_bound=jitter)

        true = centre + 0.37 * rng.integers(-4, 5, (200, features))
        X = true + jitter * rng.choice([-1, 1], true.shape)
        y = level + target(true) + rng.choice(noise, (200, 2))
        model.fit(X[:50], y[:50]).partial_fit(X[50:].astype(kind), y[50:].astype(kind))

        queries = np.vstack([true, centre + rng.normal(0, 2, true.shape)])
        for radius in [None, 0.1, rng.choice([0, 0.37], queries.shape)]:
            lower, upper = model.predict_bounds(queries, radius=radius)
            corners = rng.choice([-1, 1], queries.shape) * (0 if radius is None else radius)
            truth = level + target(queries + corners)
            assert np.all((lower <= truth) & (truth <= upper)), seed
