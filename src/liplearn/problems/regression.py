"""A regression problem: noisy values of a target, at inputs from a design."""

from dataclasses import dataclass

import numpy as np

from liplearn.arrays import Floats
from liplearn.envelopes.envelopes import Envelopes
from liplearn.envelopes.noise_range import NoiseRange
from liplearn.problems.designs import Design
from liplearn.problems.noise import Noise
from liplearn.problems.spaces import Space
from liplearn.problems.targets import Target


@dataclass(frozen=True)
class Problem:
    space: Space
    target: Target
    noise: Noise
    design: Design
    rng: np.random.Generator
    """For the noise. The design has its own, so the stream is the same however it is cut up."""

    @property
    def exponent(self) -> float:
        """The rate of Theorem 7."""
        return self.space.alpha / (self.space.d + self.noise.eta * self.space.alpha)

    def envelopes(self, lipschitz: float) -> Envelopes:
        """With the true range of the noise, and no samples yet."""
        noise = NoiseRange(self.noise.low, self.noise.high)
        return Envelopes(self.space.metric, np.array([lipschitz], dtype=float), noise)

    def draw(self, count: int) -> tuple[Floats, Floats]:
        """The next samples: X of shape (count, d), and y of shape (count, 1)."""
        return self.observe(self.noise.draw(self.rng, count))

    def observe(self, noise: Floats) -> tuple[Floats, Floats]:
        """The next samples, with this noise."""
        X = self.design.draw(len(noise))
        return X, (self.target(X) + noise)[:, None]
