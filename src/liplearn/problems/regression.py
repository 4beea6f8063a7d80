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
        """The rate of Theorem 7, in the dimension of the domain."""
        return self.space.alpha / (self.design.dimension + self.noise.eta * self.space.alpha)

    def envelopes(self, lipschitz: float, slack: float = 0) -> Envelopes:
        """With no samples yet, and the noise's range widened by `slack` on each side."""
        noise = NoiseRange(self.noise.low - slack, self.noise.high + slack)
        return Envelopes(self.space.metric, np.array([lipschitz], dtype=float), noise)

    def grid(self, points: int) -> Floats:
        """About this many points, spread over the domain."""
        return self.design.place(Space(self.design.dimension).grid(points))

    def draw(self, count: int) -> tuple[Floats, Floats]:
        """The next samples: X of shape (count, d), and y of shape (count, 1)."""
        return self.observe(self.noise.draw(self.rng, count))

    def observe(self, noise: Floats) -> tuple[Floats, Floats]:
        """The next samples, with this noise."""
        X = self.design.draw(len(noise))
        return X, (self.target(X) + noise)[:, None]
