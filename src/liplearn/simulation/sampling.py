"""Grows the envelopes at a fixed constant to n samples, exactly, without keeping or drawing most.

A new sample lowers the ceiling only if it lies below it. If δ bounds sup(upper bound − f), that
needs noise within δ of the bottom of its range, and likewise for the floor. So of the next m
samples, tail sampling draws how many fall in each of those two tails, and then only those. The
envelopes have exactly the law that a plain simulation gives them.
"""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from liplearn.arrays import Floats
from liplearn.envelopes.branch_and_bound import Bracket
from liplearn.problems.noise import Noise
from liplearn.problems.regression import Problem
from liplearn.simulation.supremum import TOLERANCE, Error, bracket_errors

GROWTH = 4  # of n, between two measurements of δ
LOOSE = 0.25  # δ only has to be an upper bound
SAMPLES_AT_ONCE = 2**18


class Tails(NamedTuple):
    """Only noise at or below `bottom`, or above `top`, can move an envelope."""

    bottom: float
    top: float

    @classmethod
    def within(cls, noise: Noise, bracket: Bracket) -> Tails:
        above, below = bracket.ceiling[[Error.UPPER_GAP, Error.LOWER_GAP]]
        return cls(noise.low + above, noise.high - below)


def can_sample_tails(problem: Problem) -> bool:
    """Nothing is saved if the noise has an atom at its bound."""
    return problem.design.is_independent and problem.noise.is_bounded and problem.noise.eta > 0


class Sampler:
    """One replicate. `envelopes` holds only the samples that still touch them."""

    def __init__(
        self, problem: Problem, lipschitz: float, use_tails: bool, slack: float = 0
    ) -> None:
        self.problem, self.use_tails = problem, use_tails
        self.envelopes = problem.envelopes(lipschitz, slack)
        self.count = 0
        self.drawn = 0
        self._bracket: Bracket | None = None

    def grow_to(self, count: int) -> None:
        while self.count < count:
            step = min(count, max(GROWTH * self.count, 100)) - self.count
            for X, y in self._relevant_samples(step):
                self.drawn += len(X)
                self._absorb(X, y)
            self.count += step
            self._bracket = None

    def measure(self, tolerances: dict[Error, float]) -> Bracket:
        """Bracket the errors. The next tails come from the same search."""
        if self.use_tails:
            tolerances = {Error.UPPER_GAP: LOOSE, Error.LOWER_GAP: LOOSE} | tolerances
        self._bracket = bracket_errors(self.problem, self.envelopes, tolerances)
        return self._bracket

    def record(self, sizes: list[int], errors: list[Error]) -> Iterator[Floats]:
        """Grow to each size in turn, and yield the sup errors there, indexed by `Error`."""
        for size in sizes:
            self.grow_to(size)
            yield self.measure(dict.fromkeys(errors, TOLERANCE)).attained

    def tails(self) -> Tails:
        return Tails.within(self.problem.noise, self._bracket or self.measure({}))

    def _relevant_samples(self, count: int) -> Iterator[tuple[Floats, Floats]]:
        problem, noise, rng = self.problem, self.problem.noise, self.problem.rng
        tails = self.tails() if self.use_tails and self.count else None
        if tails is None or tails.bottom >= tails.top:
            yield from map(problem.draw, _pieces(count))
            return
        bottom, top = noise.cdf(tails.bottom), noise.sf(tails.top)
        in_bottom, in_top, _ = rng.multinomial(count, [bottom, top, max(1 - bottom - top, 0)])
        for low, high in zip_longest(_pieces(in_bottom), _pieces(in_top), fillvalue=0):
            values = [noise.ppf(bottom * rng.random(low)), noise.isf(top * rng.random(high))]
            yield problem.observe(np.concatenate(values))

    def _absorb(self, X: Floats, y: Floats) -> None:
        if len(self.envelopes):
            ceiling, floor = self.envelopes.at(X)
            matters = ((y < ceiling) | (y > floor))[:, 0]
            X, y = X[matters], y[matters]
        self.envelopes.extend(X, y)
        self.envelopes = self.envelopes.pruned()


def _pieces(count: int) -> list[int]:
    return [min(SAMPLES_AT_ONCE, count - start) for start in range(0, count, SAMPLES_AT_ONCE)]
