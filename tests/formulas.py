"""The papers' formulas in plain NumPy, which the fast paths must equal."""

import numpy as np


def distances(A, B, p=2, alpha=1.0, scale=1.0, radius=0.0, period=np.inf):
    gaps = abs(np.asarray(A, float)[:, None] - np.asarray(B, float))
    radii = np.broadcast_to(radius, np.shape(A))[:, None]
    gaps = np.maximum(np.minimum(gaps, period - gaps) + radii, 0) * scale
    largest = gaps.max(axis=2)
    unit = np.where(largest > 0, largest, 1)  # so that powers neither overflow nor vanish
    norm = unit * np.linalg.norm(gaps / unit[..., None], ord=p, axis=2)
    return norm**alpha


def envelopes(X, y, queries, lipschitz, outliers=0, **metric):
    """Definition 1, for one output."""
    reach = lipschitz * distances(queries, X, **metric)
    if outliers:
        return np.sort(y + reach)[:, outliers], np.sort(y - reach)[:, -1 - outliers]
    return (y + reach).min(axis=1), (y - reach).max(axis=1)


def slope_bounds(X, y, queries, slopes, outliers=0, radius=0.0):
    """The lower and upper bounds on one output without noise, from each sample's steepest path."""
    gaps = queries[:, None] - X
    rises = gaps * slopes[:, 0], gaps * slopes[:, 1]
    spread = (radius * abs(slopes).max(axis=1)).sum(axis=-1)
    lower = np.sort(y + np.minimum(*rises).sum(axis=2))[:, -1 - outliers]
    return lower - spread, np.sort(y + np.maximum(*rises).sum(axis=2))[:, outliers] + spread


def lacki_constant(X, y, allowance, **metric):
    """Definition 13, for one output."""
    distance = distances(X, X, **metric)
    rise = abs(y[:, None] - y) - allowance
    return (rise[distance > 0] / distance[distance > 0]).max(initial=0)
