"""A system under an input, with every run stepping together."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from liplearn.arrays import Floats
from liplearn.problems.systems import System, Tent
from liplearn.simulation.excitation import Excitation


class Samples(NamedTuple):
    """Consecutive steps, with shape (steps, components, runs)."""

    X: Floats
    f: Floats
    y: Floats


def autoregression(system: System, excitation: Excitation) -> Iterator[Samples]:
    return _exact(system, excitation) if isinstance(system, Tent) else _rounded(system, excitation)


def _rounded(system: System, excitation: Excitation) -> Iterator[Samples]:
    """The noise enters the state: each y is a part of the next steps' X."""
    lags, span = system.lags, system.input_lags + 1
    past = np.full((lags, system.outputs, len(excitation.seeds)), float(system.start))
    for inputs, noise in excitation.stretches(system.inputs, system.outputs, system.input_lags):
        count = len(noise)
        f = np.empty_like(noise)
        y = np.concatenate([past, f])
        with np.errstate(over="ignore", invalid="ignore"):
            for n in range(count):
                f[n] = value = system(y[n : n + lags], inputs[n : n + span])
                y[n + lags] = value + noise[n]
        past = y[count:]
        lagged = [y[lag : lag + count] for lag in range(lags)]
        lagged += [inputs[lag : lag + count] for lag in range(span)]
        yield Samples(np.concatenate(lagged, axis=1), f, y[lags:])


def _exact(tent: Tent, excitation: Excitation) -> Iterator[Samples]:
    """A step doubles any rounding error, so the state is counted in δ. The noise is ±½."""
    state = np.zeros((1, len(excitation.seeds)), dtype=object)
    for inputs, noise in excitation.stretches(1, 1, 0):
        jumps = np.sign(noise).astype(int).astype(object) * (tent.period * tent.noisy_state)
        multiples = np.empty((2, *noise.shape), dtype=object)
        for n, jump in enumerate(jumps):
            multiples[:, n] = state, (value := tent.in_multiples(state))
            state = value + jump
        states, f = (multiples / (2 * tent.period)).astype(float)
        yield Samples(np.concatenate([states, inputs], axis=1), f, f + noise)
