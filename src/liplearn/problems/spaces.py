"""The input space: the unit cube with a metric."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from liplearn.arrays import Floats
from liplearn.envelopes.branch_and_bound import unit_grid
from liplearn.envelopes.metric import Metric


@dataclass(frozen=True)
class Space:
    """[0, 1]^d with the distance ‖x − s‖_p ** alpha. If `periodic`, opposite faces are joined."""

    d: int
    p: float = np.inf
    alpha: float = 1.0
    periodic: bool = False

    @cached_property
    def metric(self) -> Metric:
        return Metric(self.d, self.p, self.alpha, period=1.0 if self.periodic else np.inf)

    @cached_property
    def norm(self) -> Metric:
        """The metric before alpha."""
        return replace(self, alpha=1.0).metric

    def norms(self, A: Floats, B: Floats) -> Floats:
        """Distances before alpha, with shape (len(A), len(B))."""
        return self.norm.distances(A, B)

    def cube_radius(self, side: float) -> float:
        """From the centre of a cube to its corners, before alpha."""
        return self.norm.lengths(np.full(self.d, side / 2)).item()

    def grid(self, points: int) -> Floats:
        """The centres of about this many equal cubes, with the last coordinate running fastest."""
        return unit_grid(self.d, round(points ** (1 / self.d)))
