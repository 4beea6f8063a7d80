"""The input space: the unit cube with a metric."""

from dataclasses import dataclass

import numpy as np

from liplearn.arrays import Floats
from liplearn.kernels.index import Index, TreeIndex
from liplearn.kernels.scan import ScanIndex


@dataclass(frozen=True)
class Space:
    """[0, 1]^d with the distance ‖x − s‖_p ** alpha. If `periodic`, opposite faces are joined."""

    d: int
    p: float = np.inf
    alpha: float = 1.0
    periodic: bool = False

    def norms(self, A: Floats, B: Floats) -> Floats:
        """Distances before alpha, with shape (len(A), len(B))."""
        # With the axes first, NumPy reduces over long rows instead of short ones.
        gaps = abs(np.subtract(A.T[:, :, None], B.T[:, None, :], order="C"))
        if self.periodic:
            gaps = np.minimum(gaps, 1 - gaps)
        norms: Floats = gaps[0] if self.d == 1 else np.linalg.norm(gaps, ord=self.p, axis=0)
        return norms

    def cube_radius(self, side: float) -> float:
        """From the centre of a cube to its corners, before alpha."""
        return float(side / 2 * self.d ** (1 / self.p))

    def grid(self, points: int) -> Floats:
        """The centres of about this many equal cubes, with the last coordinate running fastest."""
        per_axis = round(points ** (1 / self.d))
        axis = (np.arange(per_axis) + 0.5) / per_axis
        return np.stack(np.meshgrid(*[axis] * self.d, indexing="ij"), axis=-1).reshape(-1, self.d)

    def empty_index(self) -> Index:
        if self.periodic:
            return ScanIndex(self.norms, self.d, 1, self.alpha)
        return TreeIndex(np.ones(self.d), 1, self.p, self.alpha)
