"""One step of training: Adam, or for sandwich layers its variant with one scale a layer.

A sandwich layer is pulled back to its constraint after its steps. That finds the constrained
minimum only if a step is parallel to the gradient, which Adam's scale for each entry would spoil.
"""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp

from liplearn.neural.layers import Array, Kind, Parameters, gain

MOMENTUM, SANDWICH_MOMENTUM = 0.9, 0.98
MEMORY = 0.99  # of the mean squared gradient


class Stride(NamedTuple):
    """A step is `rates` learning rates long if its gradient has no noise, and less otherwise."""

    rates: float
    longest: float

    def scale(self, adams: Array, squared_length: Array) -> Array:
        return jnp.minimum(self.rates * adams, self.longest * jax.lax.rsqrt(squared_length))


PAIR = Stride(64.0, 0.1)  # over both matrices; the retraction converges from this far
ROOMY_GAIN = 2.0  # under a tighter bound a fit needs every unit, and long steps lose some
BIAS = Stride(1.3, 0.02)  # for the typical entry; longer steps kill units
SPREADS = 1.0, 5.5  # the limits to the size of the hidden values, by which a bias's steps grow
GAIN = Stride(4.0, 0.02)  # with longer steps it can fall to 0, where nothing is learned


class Moments(NamedTuple):
    mean: Parameters
    square: Parameters
    steps: Array


def no_moments(kind: Kind, parameters: Parameters) -> Moments:
    zeros = jax.tree.map(lambda array: 0 * array, parameters)
    return Moments(zeros, _squares(kind, zeros), zeros.log_gain.sum())


def stepped(
    kind: Kind,
    parameters: Parameters,
    bound: Array,
    moments: Moments,
    gradient: Parameters,
    rate: Array,
) -> tuple[Parameters, Moments]:
    momentum = SANDWICH_MOMENTUM if kind == "sandwich" else MOMENTUM
    mean, square, steps = moments = Moments(
        _blend(moments.mean, gradient, momentum),
        _blend(moments.square, _squares(kind, gradient), MEMORY),
        moments.steps + 1,
    )
    rate *= jnp.sqrt(1 - MEMORY**steps) / (1 - momentum**steps)
    scales = jax.tree.map(lambda each: rate / (jnp.sqrt(each) + 1e-8), square)
    if kind == "sandwich":
        lengths = _squares(kind, mean)
        spread = jnp.clip(gain(parameters, bound).max() ** 0.5, *SPREADS)
        share = jnp.minimum(spread**2 / ROOMY_GAIN, 1)
        pairs = [
            share * each for each in map(PAIR.scale, scales.matrices, lengths.matrices, strict=True)
        ]
        biases = list(
            map(BIAS.scale, [spread * each for each in scales.biases], lengths.biases, strict=True)
        )
        scales = Parameters(pairs, pairs, biases, GAIN.scale(scales.log_gain, lengths.log_gain))
    return jax.tree.map(lambda p, scale, m: p - scale * m, parameters, scales, mean), moments


def _blend(old: Parameters, new: Parameters, memory: float) -> Any:
    return jax.tree.map(lambda a, b: memory * a + (1 - memory) * b, old, new)


def _squares(kind: Kind, gradient: Parameters) -> Parameters:
    """Of each entry. A sandwich layer has their sum over its pair, and their mean over its bias."""
    squares: Parameters = jax.tree.map(lambda array: array * array, gradient)
    if kind != "sandwich":
        return squares
    pairs = [a.sum() + b.sum() for a, b in zip(squares.turns, squares.matrices, strict=True)]
    return Parameters(pairs, [], [bias.mean() for bias in squares.biases], squares.log_gain)
