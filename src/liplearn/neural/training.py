"""Descent on minibatches, in one compiled loop for any sample size, bound and step count."""

import os
from functools import cache, partial
from typing import Any

import jax
import numpy as np

from liplearn.arrays import Floats
from liplearn.estimators.losses import Loss
from liplearn.neural.layers import Array, Kind, Parameters, forward, layers, retracted
from liplearn.neural.optimisers import no_moments, stepped

# Batches are gathered outside the compiled loop, this many steps at a time, so that its shapes
# do not depend on the data.
CHUNK = 256
BLOCK = 4  # steps between retractions of sandwich layers
WARM_UP = 0.1  # of the steps; without it, whole layers of a deep network die
LARGEST = 1e25  # leaves the layers room within single precision


def train(
    kind: Kind,
    parameters: Parameters,
    bound: Array,
    inputs: Floats,
    targets: Floats,
    weights: Floats,
    *,
    loss: Loss,
    steps: int,
    batch_size: int,
    learning_rate: float,
    rng: np.random.Generator,
) -> Parameters:
    """The parameters after a quadratic warm-up and decay of the rate, in double precision.

    Each row's residual is multiplied by its entry of `weights`, of shape (samples, 1).
    """
    if _first_to_train() != os.getpid():
        raise RuntimeError(
            "This process was forked from one that had trained a network, and JAX hangs after a "
            "fork. Start it with multiprocessing.get_context('spawn'), or use joblib's default."
        )
    samples = [np.clip(array, -LARGEST, LARGEST) for array in (inputs, targets, weights)]
    parameters, samples = jax.tree.map(np.float32, (parameters, samples))
    state = parameters, no_moments(kind, parameters)
    for start in range(0, steps, CHUNK):
        progress = (start + np.arange(CHUNK) + 0.5) / steps
        rates = np.float32(learning_rate * np.interp(progress, [0, WARM_UP, 1], [0, 1, 0]) ** 2)
        rows = _shuffled_rows(len(inputs), CHUNK * batch_size, rng).reshape(CHUNK, batch_size)
        batches = [array.take(rows, axis=0) for array in samples]
        state = _descend(kind, loss, state, bound, batches, rates, min(CHUNK, steps - start))
    trained: Parameters = jax.tree.map(partial(np.array, dtype=np.float64), state[0])
    return trained


@cache
def _first_to_train() -> int:
    """A process's id. A forked child inherits its parent's answer."""
    return os.getpid()


def _shuffled_rows(size: int, count: int, rng: np.random.Generator) -> Array:
    """Whole passes over the data, whose gradient noise cancels where independent draws' adds up."""
    if size >= count:
        return rng.choice(size, count, replace=False)
    passes = np.tile(np.arange(size), (-(-count // size), 1))
    return rng.permuted(passes, axis=1).ravel()[:count]


@partial(jax.jit, static_argnames=("kind", "loss"))
def _descend(
    kind: Kind, loss: Loss, state: Any, bound: Array, batches: list[Array], rates: Array, steps: int
) -> Any:
    def objective(parameters: Parameters, inputs: Array, targets: Array, weights: Array) -> Array:
        return loss(weights * (targets - forward(layers(kind, parameters, bound), inputs))).mean()

    def step(index: Array, state: Any) -> Any:
        parameters, moments = state
        gradient = jax.grad(objective)(parameters, *(batch[index] for batch in batches))
        return stepped(kind, parameters, bound, moments, gradient, rates[index])

    def block(index: Array, state: Any) -> Any:
        # Steps past the last have a rate of 0.
        parameters, moments = jax.lax.fori_loop(BLOCK * index, BLOCK * (index + 1), step, state)
        return retracted(parameters) if kind == "sandwich" else parameters, moments

    return jax.lax.fori_loop(0, -(-steps // BLOCK), block, state)
