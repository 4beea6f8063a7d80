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


def envelopes(X, y, queries, lipschitz, **metric):
    """Definition 1, for one output."""
    reach = lipschitz * distances(queries, X, **metric)
    return (y + reach).min(axis=1), (y - reach).max(axis=1)


def lacki_constant(X, y, allowance, **metric):
    """Definition 13, for one output."""
    distance = distances(X, X, **metric)
    rise = abs(y[:, None] - y) - allowance
    return (rise[distance > 0] / distance[distance > 0]).max(initial=0)
