"""How fast LipschitzNetwork trains beside deel-torchlip, and how much of its bound it uses."""

import math
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from itertools import pairwise

import numpy as np

from liplearn.arrays import Floats
from liplearn.benchmarks import Benchmarks
from liplearn.benchmarks.timing import best_time
from liplearn.estimators.losses import Loss
from liplearn.neural.network import LipschitzNetwork
from liplearn.problems.processes import Step

LIPSCHITZ = 4.0
# Width, depth and batch: the default, a wider network, and that of the square wave.
SHAPES = [(32, 3, 128), (128, 3, 128), (86, 9, 50)]
# The shares of L that Wang and Manchester (2023) published for this experiment.
PUBLISHED_SHARES = {1: 0.999, 5: 0.993, 10: 0.94}
SEEDS = 3
STEPS = 2000
STEEP_BOUNDS = [16, 64, 256]


def measure(settings: Benchmarks) -> Iterator[dict[str, object]]:
    rng = np.random.default_rng(0)
    X = rng.random((2**14, 1))
    y = np.sin(2 * np.pi * X) / 2 + rng.uniform(-0.1, 0.1, X.shape)
    for shape in SHAPES:
        yield _speed(X, y, *shape)
    for lipschitz, published in PUBLISHED_SHARES.items():
        shares = [_share_of_slope(lipschitz, seed) for seed in range(SEEDS)]
        yield {
            "work": "share of the slope on a square wave",
            "lipschitz": lipschitz,
            "median_share": np.median(shares),
            "least_share": min(shares),
            "published_share": published,
        }
    yield from _over_the_floor()


def _speed(X: Floats, y: Floats, width: int, depth: int, batch: int) -> dict[str, object]:
    """Whole fits. The best of three leaves out JAX's compilation and PyTorch's warm-up."""
    model = LipschitzNetwork(
        LIPSCHITZ, width=width, depth=depth, steps=STEPS, batch_size=batch, random_state=0
    )
    speed = STEPS / best_time(lambda: model.fit(X, y))[0]
    installed = find_spec("deel") is not None
    rival_speed = _torchlip_speed(X, y, width, depth, batch) if installed else math.nan
    return {
        "work": "training",
        "width": width,
        "depth": depth,
        "batch": batch,
        "steps_a_second": speed,
        "rival": "deel-torchlip" + ("" if installed else " (pip install it to compare)"),
        "rival_steps_a_second": rival_speed,
        "ratio": speed / rival_speed,
    }


def _torchlip_speed(X: Floats, y: Floats, width: int, depth: int, batch: int) -> float:
    """Its orthogonal layers with GroupSort, as its documentation recommends."""
    import torch
    from deel import torchlip

    torch.set_num_threads(1)
    torch.manual_seed(0)
    layers = []
    for sizes in pairwise([X.shape[1], *[width] * depth]):
        layers += [torchlip.SpectralLinear(*sizes), torchlip.GroupSort2()]
    model = torchlip.Sequential(*layers, torchlip.FrobeniusLinear(width, 1), k_coef_lip=LIPSCHITZ)
    optimiser = torch.optim.Adam(model.parameters(), lr=0.01, fused=True)
    inputs, targets = (torch.tensor(array, dtype=torch.float32) for array in (X, y))
    batches = torch.randint(len(X), (200, batch))

    def train() -> None:
        for rows in batches:
            optimiser.zero_grad()
            (model(inputs[rows]) - targets[rows]).abs().mean().backward()
            optimiser.step()

    return len(batches) / best_time(train)[0]


def _share_of_slope(lipschitz: float, seed: int) -> float:
    X = np.random.default_rng(seed).uniform(-2, 2, (300, 1))
    model = LipschitzNetwork(
        lipschitz, loss="squared", width=86, depth=9, steps=4000, random_state=seed
    )
    return model.fit(X, np.ceil(X[:, 0]) % 2).measured_slope_ / lipschitz


def _over_the_floor() -> Iterator[dict[str, object]]:
    """The default network on 2^18 steps of `step`, beside the best function of its class."""
    process, grid = Step(), (np.arange(2**13)[:, None] + 0.5) / 2**13
    series = process.sample(1, 2**18 + 1, np.random.default_rng(0))[0]
    means = process.best_forecast(grid, Loss("squared"))
    for lipschitz in STEEP_BOUNDS:
        ratios, seconds = [], []
        for seed in range(SEEDS):
            model = LipschitzNetwork(lipschitz, loss="squared", random_state=seed)
            seconds.append(best_time(partial(model.fit, series[:-1], series[1:]), repeats=1)[0])
            ratios.append(np.mean((model.predict(grid) - means) ** 2) * lipschitz / Step.FLOOR)
        yield {
            "work": "excess risk over its floor on a step",
            "lipschitz": lipschitz,
            "median_excess": np.median(ratios),
            "greatest_excess": max(ratios),
            "seconds": np.median(seconds),
        }
