"""The L-Lipschitz forecast of least risk, for a process whose window is one number."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize

from liplearn.arrays import Floats
from liplearn.estimators.losses import Loss
from liplearn.estimators.regressor import LipschitzRegressor
from liplearn.problems.processes import Process

FEWEST_PIECES, MOST_PIECES = 256, 2**14
NUDGE = 1e-7


def best_in_class(
    process: Process, loss: Loss, bound: float, windows: Floats
) -> Callable[[Floats], Floats]:
    """`windows` stand for the population.

    Under squared loss it is the function nearest the conditional mean. Under another it is sought
    among the broken lines of equal pieces, which is a convex problem in their slopes.
    """
    optimum = process.best_forecast(windows, loss)
    if loss.name == "squared":
        return LipschitzRegressor(bound, loss="squared").fit(windows, optimum).predict

    # A ramp across a jump is about 1 / L wide, and needs several.
    pieces = int(np.clip(2 ** np.ceil(np.log2(16 * bound)), FEWEST_PIECES, MOST_PIECES))
    knots, least = np.linspace(0, 1, pieces + 1), process.risk(windows, optimum, loss).mean()
    piece = np.minimum(windows[:, 0] * pieces, pieces - 1).astype(int)
    along = windows[:, 0] * pieces - piece

    def excess(unknowns: Floats) -> tuple[float, Floats]:
        """With its gradient. The unknowns are the first height, and then each rise."""
        forecasts = (unknowns.cumsum()[piece] + along * unknowns[piece + 1])[:, None]
        risks = process.risk(windows, forecasts, loss)
        pulls = (process.risk(windows, forecasts + NUDGE, loss) - risks) / NUDGE / len(risks)
        whole = np.bincount(piece, pulls, pieces + 1)[::-1].cumsum()[::-1]
        return risks.mean() - least, whole + np.bincount(piece + 1, along * pulls, pieces + 1)

    rise = bound / pieces
    start = np.diff(process.best_forecast(knots[:, None], loss)[:, 0], prepend=0)
    limits = [(0, 1), *[(-rise, rise)] * pieces]
    options = {"ftol": 1e-10, "gtol": 1e-7}
    found = minimize(excess, start, jac=True, method="L-BFGS-B", bounds=limits, options=options).x
    return lambda queries: np.interp(queries, knots, found.cumsum())
