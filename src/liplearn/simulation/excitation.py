"""The signal and the noise that drive a loop, a stretch of steps at a time."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass

import numpy as np

from liplearn.arrays import Floats
from liplearn.problems.noise import Noise
from liplearn.problems.signals import Signal

STRETCH = 1000  # long enough to hide NumPy's overhead, and short enough to stay in the cache


@dataclass(frozen=True)
class Excitation:
    """Each run draws from its own seed alone. Arrays have shape (steps, components, runs)."""

    signal: Signal
    noise: Noise
    seeds: Sequence[np.random.SeedSequence]
    steps: int

    def stretches(self, signals: int, noises: int, overlap: int) -> Iterator[tuple[Floats, Floats]]:
        """The signal and the noise. The signal has `overlap` more steps, which the next repeats."""
        streams = [np.random.default_rng(copy(seed)).spawn(2) for seed in self.seeds]
        for_signal, for_noise = zip(*streams, strict=True)
        chance = _draw(for_signal, overlap, signals)
        for first in range(0, self.steps, STRETCH):
            count = min(STRETCH, self.steps - first)
            repeated = chance[len(chance) - overlap :]
            chance = np.concatenate([repeated, _draw(for_signal, count, signals)])
            steps = np.arange(first, first + count + overlap)[:, None, None]
            signal = np.broadcast_to(self.signal(steps, chance), chance.shape)
            yield signal, self.noise.ppf(_draw(for_noise, count, noises))


def _draw(streams: Sequence[np.random.Generator], steps: int, components: int) -> Floats:
    return np.stack([stream.random((steps, components)) for stream in streams], axis=-1)
