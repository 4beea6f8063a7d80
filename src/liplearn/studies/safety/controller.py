"""A predictive controller that keeps the pendulum's angle within a limit, using `reach`."""

from typing import NamedTuple

import numpy as np

from liplearn.arrays import Floats
from liplearn.dynamics.reachable import BoundedModel, reach
from liplearn.problems.pendulum import RANGE

HORIZON, PLANS = 10, 64
TORQUE, REGION = RANGE[2], (-RANGE, RANGE)
# Each candidate adds a smooth change of some size to the last plan. The first adds none.
SHAPES = np.cos(np.pi * np.outer(range(4), (np.arange(HORIZON) + 0.5) / HORIZON))
SIZES = np.r_[0, np.geomspace(0.01, 1, PLANS - 1) * TORQUE][:, None]


class Decision(NamedTuple):
    plan: Floats
    lower: Floats
    upper: Floats
    """The plan's tube, with shape (HORIZON + 1, states)."""
    safe_steps: int
    """How many of the next states the plan is known to keep within the limit."""


class Controller:
    """Of the plans whose tubes stay within the limit, it takes the one that tracks best.

    If there is none, it takes the plan that is safe for the most steps, and then overshoots least.
    The rest of the last plan is always a candidate, and keeps what was proved about it. So
    `safe_steps` falls by at most 1 a step, and only at 0 does the next state lack a guarantee.
    """

    def __init__(self, limit: float, rng: np.random.Generator) -> None:
        self.limit, self.rng = limit, rng
        self._plan, self._safe_steps = np.zeros(HORIZON), 0

    def decide(self, model: BoundedModel, low: Floats, high: Floats, wanted: Floats) -> Decision:
        """The state lies between `low` and `high`, and `wanted` holds the next angles to follow."""
        changes = SIZES * self.rng.standard_normal((PLANS, len(SHAPES))) @ SHAPES
        plans = np.clip(np.r_[self._plan[1:], self._plan[-1]] + changes, -TORQUE, TORQUE)
        lower, upper = reach(model, low, high, plans[..., None], region=REGION)
        least, most = lower[:, 1:, 0], upper[:, 1:, 0]

        excess = np.maximum(most, -least) - self.limit
        safe_steps = np.logical_and.accumulate(excess <= 0, axis=1).sum(axis=1)
        safe_steps[0] = max(safe_steps[0], self._safe_steps - 1)
        overshoot = excess[range(PLANS), np.minimum(safe_steps, HORIZON - 1)].clip(min=0)
        middles = (least.clip(min=-RANGE[0]) + most.clip(max=RANGE[0])) / 2
        cost = ((middles - wanted) ** 2).sum(axis=1)

        best = np.lexsort([cost, overshoot, -safe_steps])[0]
        # Copies, since a view would keep all the other plans in memory.
        self._plan, self._safe_steps = plans[best].copy(), int(safe_steps[best])
        return Decision(self._plan, lower[best].copy(), upper[best].copy(), self._safe_steps)
