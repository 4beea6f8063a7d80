"""A hanging pendulum with a weak motor and noisy sensors: θ̈ = u − 9.81 sin θ − 0.1 θ̇.

A point is [θ, θ̇, u], and a state its first two entries.
"""

from itertools import product

import numpy as np

from liplearn.arrays import Floats

GRAVITY, DAMPING, STEP = 9.81, 0.1, 0.05
RANGE = np.array([1.0, 2.0, 3.0])
"""The largest size of each entry of a point."""
MEASUREMENT_ERROR = np.array([0.002, 0.01, 0.0])
SLOPE_REGION = 1.1 * RANGE
STATES = 2


def advance(points: Floats) -> Floats:
    """The states one step of the classical Runge–Kutta method later."""
    angle, speed, torque = points[..., 0], points[..., 1], points[..., 2]
    rates = [(speed, torque - GRAVITY * np.sin(angle) - DAMPING * speed)]
    for time in (STEP / 2, STEP / 2, STEP):
        then_angle, then_speed = angle + time * rates[-1][0], speed + time * rates[-1][1]
        rates.append((then_speed, torque - GRAVITY * np.sin(then_angle) - DAMPING * then_speed))
    changes = [STEP / 6 * (a + 2 * (b + c) + d) for a, b, c, d in zip(*rates, strict=True)]
    return np.stack([angle + changes[0], speed + changes[1]], axis=-1)


def slopes(factor: float = 1.0, margin: float = 0.0) -> Floats:
    """Ranges that hold each partial derivative of `advance` on `SLOPE_REGION`, shaped (2, 3, 2).

    The Jacobian depends on a point only through the cosines of the four stages' angles, and is
    affine in each. So its extremes lie at the corners of a box that holds those cosines.

    `factor` scales each range about its middle. Each end then moves out by `margin` times the
    largest slope of the state's change, as if the physical constants were known to that share.
    """
    angle, speed, torque = SLOPE_REGION
    acceleration = (torque + GRAVITY + DAMPING * speed) / (1 - DAMPING * STEP)
    later_speed = speed + STEP / 2 * acceleration
    angles = angle + STEP * np.array([0, speed / 2, later_speed / 2, later_speed])
    corners = np.array([_jacobian(*each) for each in product(*((c, 1) for c in np.cos(angles)))])
    least, most = corners.min(axis=0), corners.max(axis=0)
    change = abs(corners - np.eye(STATES, 3)).max(axis=0)
    half = factor * (most - least) / 2 + margin * change + 1e-15  # and the rounding of all this
    return np.stack([(least + most) / 2 - half, (least + most) / 2 + half], axis=-1)


def measured_steps(rng: np.random.Generator, count: int) -> tuple[Floats, Floats]:
    """Points drawn uniformly from `RANGE` and the states after them, both with uniform errors."""
    points = rng.uniform(-RANGE, RANGE, (count, 3))
    before, after = rng.uniform(-MEASUREMENT_ERROR, MEASUREMENT_ERROR, (2, count, 3))
    return points + before, advance(points) + after[:, :STATES]


def noise_bound() -> Floats:
    """The range of each measured state's error, as the estimators take it."""
    return np.outer(MEASUREMENT_ERROR[:STATES], [-1, 1])


def _jacobian(*cosines: float) -> Floats:
    identity, rates = np.eye(3), [np.zeros((3, 3))]
    for time, cosine in zip((0, STEP / 2, STEP / 2, STEP), cosines, strict=True):
        field = np.array([[0, 1, 0], [-GRAVITY * cosine, -DAMPING, 1], [0, 0, 0]])
        rates.append(field @ (identity + time * rates[-1]))
    _, a, b, c, d = rates
    return np.asarray(identity + STEP / 6 * (a + 2 * (b + c) + d))[:STATES]
