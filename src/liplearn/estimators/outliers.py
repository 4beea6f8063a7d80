"""Values that lie far from all the others."""

import numpy as np

from liplearn.arrays import Booleans, Floats

LEAST_RATIO = 3
TAIL = 20
# The share of samples in which a Pareto tail of any weight shows such a gap at one rank.
FALSE_ALARMS = 1e-3


def far_off(values: Floats) -> Booleans:
    """Marks the values that are cut off from the rest by a gap that their tail does not explain.

    Under a Pareto tail, rank times the step in log distance from the middle has one exponential
    law at every rank. So the steps further in say how large a step at the end may be.

    >>> np.flatnonzero(far_off(np.r_[np.arange(50.0), -999, -999]))
    array([50, 51])
    """
    levels = np.unique(values)
    if not len(levels):
        return np.zeros(0, bool)
    middle = levels[(len(levels) - 1) // 2] / 2 + levels[len(levels) // 2] / 2
    most = max(3, len(levels) // 100)
    # At most half, so that the steps near the middle, which are large by nature, are left out.
    count = min(most + TAIL + 1, (len(levels) + 1) // 2)
    ends = np.union1d(levels[:count], levels[-count:])
    outer = np.sort(np.abs(ends - middle))[::-1][:count]
    steps = -np.diff(np.log(outer[outer > 0]))
    weighted = steps * np.arange(1, len(steps) + 1)
    most = min(most, len(steps) - 2)
    for last in np.flatnonzero(steps[: max(most, 0)] > np.log(LEAST_RATIO))[::-1]:
        inner = weighted[last + 1 :][:TAIL]
        # A geometric decay that sinks into noise has equal steps all the way out.
        is_decay = last > 2 and steps[last] < 2 * np.median(steps[:last])
        chance = (1 + weighted[last] / inner.sum()) ** -len(inner)
        if not is_decay and chance < FALSE_ALARMS:
            return np.asarray(np.abs(values - middle) >= outer[last])
    return np.zeros(len(values), bool)
