"""The units that a network is trained in, which no wide feature or far row may set for all."""

from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from liplearn.arrays import Booleans, Floats
from liplearn.estimators.losses import Loss

GAP = 5
FAR_SHARE = 0.05
NEIGHBOURS = 11
COMPARABLE = 3  # the greatest ratio between the spreads of features that share a unit


class Units(NamedTuple):
    centre: Floats
    scale: float | Floats

    def standardise(self, columns: Floats) -> Floats:
        return (columns - self.centre) / self.scale


def far_rows(columns: Floats) -> Booleans:
    """The few rows that are, in some column, `GAP` times as far from the median as all the rest.

    >>> far_rows(np.c_[[0, 1, 0, 1, 0, 1, -999.0]]).nonzero()
    (array([6]),)
    """
    distances = np.abs(columns - np.median(columns, axis=0))
    most = max(int(FAR_SHARE * len(columns)), min(3, len(columns) // 4))
    ends = np.sort(distances, axis=0)[-most - 1 :]
    before_gap = (ends[:-1] > 0) & (ends[1:] / GAP > ends[:-1])
    edge = np.min(ends[:-1], axis=0, where=before_gap, initial=np.inf)
    far = np.any(distances > edge, axis=1)
    # With many columns, most rows may be the far one of some column.
    return np.asarray(far if far.mean() < 0.5 else np.zeros_like(far))


def stray_rows(inputs: Floats, outcomes: Floats, loss: Loss) -> Booleans:
    """The far outcomes that the best fit does not follow.

    A mean follows them all. A quantile follows those that lie together, or outnumber its tail.
    """
    far = far_rows(outcomes)
    at_quantile = outcomes.argsort(axis=0)[int(loss.level * (len(outcomes) - 1))]
    if loss.name == "squared" or not far.any() or far[at_quantile].any():
        return np.zeros_like(far)
    nearest = KDTree(inputs).query(inputs[far], min(NEIGHBOURS, len(inputs)))[1]
    far[far.copy()] = far[nearest].mean(axis=1) < 0.5
    return far


def shared_units(columns: Floats) -> Units:
    """One scale for all columns, which only rescales distances."""
    return Units(columns.mean(axis=0), float(np.sqrt(columns.var(axis=0).mean())) or 1.0)


def feature_units(columns: Floats) -> Units:
    """A scale for each column, unless one serves them all."""
    varies, spreads = np.ptp(columns, axis=0) > 0, columns.std(axis=0)
    spreads = np.where(varies & (spreads > 0), spreads, spreads.max())
    if spreads.max() <= COMPARABLE * spreads.min():
        return shared_units(columns)
    return Units(columns.mean(axis=0), spreads)
