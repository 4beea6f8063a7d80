"""The pendulum's ten-step tubes: how wide they are, and `reach` beside a NumPy scan."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from liplearn.arrays import Floats
from liplearn.benchmarks import Benchmarks
from liplearn.benchmarks.timing import best_time
from liplearn.dynamics.reachable import BoundedModel, reach
from liplearn.estimators.interpolator import LipschitzInterpolator
from liplearn.estimators.slope_ranges import SlopeInterpolator
from liplearn.problems import pendulum
from liplearn.problems.pendulum import MEASUREMENT_ERROR, RANGE, STATES

SAMPLES, PLANS, STEPS, LOGS = 4000, 200, 10, 10
LOW, HIGH = np.array([0.2, 0]) + pendulum.noise_bound().T
MARGINS = [0, 0.01, 0.1, 0.25, 0.5]
PLANS_PER_SCAN = 8  # whose distances stay in the cache


def measure(settings: Benchmarks) -> Iterator[dict[str, object]]:
    rng = np.random.default_rng(0)
    logs = [pendulum.measured_steps(rng, SAMPLES) for _ in range(LOGS)]
    plans = rng.uniform(-RANGE[2], RANGE[2], (PLANS, STEPS, 1))
    noise: dict[str, Any] = {
        "noise_bound": pendulum.noise_bound(),
        "input_noise_bound": MEASUREMENT_ERROR,
    }
    models: dict[str, SlopeInterpolator | LipschitzInterpolator] = {
        f"slopes, margin {margin:g}": SlopeInterpolator(pendulum.slopes(margin=margin), **noise)
        for margin in MARGINS
    }
    constants = np.linalg.norm(abs(pendulum.slopes()).max(axis=-1), axis=-1)
    models["Euclidean constants"] = LipschitzInterpolator(constants, **noise)

    for name, model in models.items():
        widths = [_last_widths(model.fit(*log), plans) for log in logs]
        seconds, tubes = best_time(partial(reach, model, LOW, HIGH, plans), repeats=20)
        row = {"model": name, "samples": SAMPLES, "plans": PLANS, "steps": STEPS}
        row |= {"median_width": np.median(widths), "seconds": seconds}
        if isinstance(model, SlopeInterpolator):
            scan = partial(numpy_scan, *logs[-1], np.asarray(model.slopes), plans)
            scan_seconds, scanned = best_time(scan)
            np.testing.assert_allclose(tubes, scanned, rtol=0, atol=1e-9)
            row |= {"scan_seconds": scan_seconds, "ratio": scan_seconds / seconds}
        yield row


def numpy_scan(X: Floats, y: Floats, slopes: Floats, plans: Floats) -> Floats:
    """The same tubes from every sample, with all that is the same for each sample taken out."""
    middle, half = slopes.mean(axis=-1), np.ptp(slopes, axis=-1) / 2
    residuals, columns = (y - X @ middle.T).T[:, None].copy(), X.T.copy()[:, None]
    tubes = np.empty((2, len(plans), STEPS + 1, STATES))
    tubes[:, :, 0] = [LOW], [HIGH]
    for first in range(0, len(plans), PLANS_PER_SCAN):
        some = slice(first, first + PLANS_PER_SCAN)
        for step, controls in enumerate(plans[some].swapaxes(0, 1)):
            low, high = tubes[:, some, step]
            centres = np.hstack([(low + high) / 2, controls])
            radii = np.hstack([(high - low) / 2, 0 * controls]) + MEASUREMENT_ERROR
            gaps = centres.T[..., None] - columns
            cones = np.tensordot(half, np.abs(gaps, out=gaps), 1)
            plane = centres @ middle.T
            spread = radii @ (half + abs(middle)).T + MEASUREMENT_ERROR[:STATES]
            tubes[0, some, step + 1] = plane + (residuals - cones).max(axis=-1).T - spread
            tubes[1, some, step + 1] = plane + (residuals + cones).min(axis=-1).T + spread
    return tubes


def _last_widths(model: BoundedModel, plans: Floats) -> Floats:
    lower, upper = reach(model, LOW, HIGH, plans)
    return np.asarray((upper - lower)[:, -1, 0])
