"""Exact mixing coefficients of a finite Markov chain, and the laws that Yu's blocking compares."""

from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
lazy from scipy.linalg import null_space

from liplearn.arrays import Floats


@dataclass(frozen=True)
class Chain:
    """A stationary chain on equal cells of [0, 1]. A visit is a step spent in the first quarter."""

    transitions: Floats

    @cached_property
    def stationary(self) -> Floats:
        law = null_space(self.transitions.T - np.eye(len(self.transitions)), rcond=1e-10)[:, 0]
        return np.asarray(law / law.sum())

    def mixing_coefficient(self, lag: int) -> float:
        """β(lag): the mean total variation between the law `lag` steps on and the marginal."""
        later = np.linalg.matrix_power(self.transitions, lag)
        return float(self.stationary @ total_variation(later, self.stationary))

    def visits(self, length: int, blocks: int = 1) -> Floats:
        """The law of the number of visits in blocks of a length, with gaps of that length."""
        quarter = len(self.transitions) // 4
        gap = np.linalg.matrix_power(self.transitions, length)
        joint = self.stationary[None]  # of the count so far and the current state
        for _ in range(blocks):
            for _ in range(length):
                joint = np.pad(joint, [(0, 1), (0, 0)])
                joint[:, :quarter] = np.roll(joint[:, :quarter], 1, axis=0)
                joint = joint @ self.transitions
            joint = joint @ gap
        return np.asarray(joint.sum(axis=1))

    def independent_visits(self, length: int, blocks: int) -> Floats:
        """The same, had each block been drawn afresh."""
        return reduce(np.convolve, [self.visits(length)] * blocks)


def total_variation(law: Floats, other: Floats) -> Floats:
    return np.asarray(np.abs(law - other).sum(axis=-1) / 2)
