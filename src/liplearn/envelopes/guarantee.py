"""Bounds that also hold under input noise, and after rounding.

Let the cone of a sample (s, y) have the height h at the query q. An error in proportion to |y| is
covered by a share of |h| and a steeper cone, and one in proportion to |s| by a share of |q| and a
steeper cone. So no margin depends on the size of other samples, which may be wild.
"""

import numpy as np

from liplearn.arrays import Floats
from liplearn.envelopes.envelopes import Envelopes
from liplearn.envelopes.rounding import ULP, Rounding
from liplearn.envelopes.slope_ranges import SlopeRanges
from liplearn.kernels.margins import to_bounds, widened

NO_RADIUS = np.zeros((1, 1))
POWER_ERROR = 128 * ULP  # of the kernels' powers, for results between 1e-50 and 1e50


class Guarantee:
    """It follows the envelopes as they gain samples, unless those come in a coarser precision."""

    def __init__(self, envelopes: Envelopes, rounding: Rounding) -> None:
        metric, noise, outputs = envelopes.metric, envelopes.noise, len(envelopes.lipschitz)
        errors = rounding.coarsest(metric.features + outputs)
        (x_share, x_least), (y_share, y_least) = np.hsplit(errors, [metric.features])

        input_noise = envelopes.input_noise + x_least
        slack = y_share + x_share.max() + metric.features * ULP
        if isinstance(metric, SlopeRanges):  # its plane is rounded, even at exact inputs
            x_share = np.full(metric.features, metric.rounding)
            input_noise += np.finfo(float).tiny
        elif metric.alpha not in (0.5, 1) or metric.p not in (1, 2, np.inf):
            slack += POWER_ERROR
        self._is_exact = metric.function is not None or not input_noise.any()
        self._input_errors = np.array([input_noise, x_share])

        self.lipschitz, self.slack = envelopes.lipschitz * (1 + slack), slack.max()
        margin = y_share * noise.width + y_least
        self._margins = np.array([margin - noise.low, margin + noise.high, y_share])

    def bounds(
        self, envelopes: Envelopes, queries: Floats, radius: Floats | None, threads: int = 1
    ) -> tuple[Floats, Floats]:
        """Lower and upper bounds on the target, in the boxes `queries` ± `radius`."""
        heights = envelopes.at(queries, self.widened(queries, radius), threads, self.lipschitz)
        to_bounds(heights, self._margins)
        return heights[1], heights[0]

    def widened(self, queries: Floats, radius: Floats | None) -> Floats | None:
        """The radius, which has two axes, with the input noise and the rounding of the inputs."""
        if radius is None and self._is_exact:
            return None
        return widened(queries, NO_RADIUS if radius is None else radius, self._input_errors)
