"""Held-out errors for each kind of query, and the intervals that they give."""

import numpy as np
from scipy.special import bdtrc, chdtri, ndtri

from liplearn.arrays import Floats

# Of the target's deviation. Smaller errors are rounding, which neither ranks models nor drifts.
ROUNDING = 1e-11
DRIFT_BLOCKS, DRIFT_SIGNIFICANCE = 5, 1e-3
# Of the mean squared error that the blocks' offsets make, and of the misses of a 90% interval.
DRIFT_SHARE = 0.25
# The rank correlation of the errors' size with time. This much is a growth by about a third.
DRIFT_GROWTH = 0.1


def conformal_radius(sorted_errors: Floats, coverage: float) -> float:
    """Infinite if the errors are too few for the coverage."""
    if not 0 < coverage < 1:
        raise ValueError(f"coverage must lie between 0 and 1, not {coverage!r}.")
    rank = int(np.ceil(round(coverage * (len(sorted_errors) + 1), 9)))
    return float(np.append(sorted_errors, np.inf)[max(rank, 1) - 1])


def root_mean_square(errors: Floats, weights: Floats | float = 1.0) -> float:
    """Without overflow. Infinite if there are no errors, or one is NaN."""
    weights = np.broadcast_to(weights, errors.shape)
    size = np.hypot.reduce(np.abs(errors) * np.sqrt(weights / weights.sum())) if errors.size else -1
    return float(size) if size >= 0 else np.inf


def errors_drift(errors: Floats, deviation: float) -> bool:
    """Whether errors in order of time have offsets or grow, materially and beyond chance."""
    count, cap = len(errors), conformal_radius(np.sort(np.abs(errors)), 0.9)
    if count < 2 * DRIFT_BLOCKS or cap <= ROUNDING * deviation:
        return False
    capped = np.clip(errors / cap, -1, 1)  # or one excursion of the inputs would decide
    blocks = np.array_split(capped / root_mean_square(capped), DRIFT_BLOCKS)
    offsets = sum(len(block) * block.mean() ** 2 for block in blocks)
    growth = np.corrcoef(np.abs(capped).argsort().argsort(), np.arange(count))[0, 1]
    earlier, last = np.split(errors, [-len(blocks[-1])])
    return bool(
        offsets > max(DRIFT_SHARE * count, chdtri(DRIFT_BLOCKS, DRIFT_SIGNIFICANCE))
        or growth > max(DRIFT_GROWTH, -ndtri(DRIFT_SIGNIFICANCE) / np.sqrt(count))
        or outgrow(last, np.sort(np.abs(earlier)))
    )


def outgrow(later: Floats, sorted_earlier: Floats) -> bool:
    """Whether far more of the later errors miss the earlier ones' 90% interval than should."""
    misses = np.sum(np.abs(later) > conformal_radius(sorted_earlier, 0.9))
    is_chance = bdtrc(misses - 1, len(later), 0.1) > DRIFT_SIGNIFICANCE
    return bool(misses > DRIFT_SHARE * len(later) and not is_chance)
