"""How many samples give bounds of a certain width."""

import math
from numbers import Integral, Real

import numpy as np
from scipy.integrate import quad

from liplearn.theory.suprema import uncovered_spots

MAX_D, MAX_ETA = 50, 50


def samples_needed(
    gap: float,
    lipschitz: float,
    noise_bound: float,
    d: int = 1,
    eta: float = 1,
    alpha: float = 1,
    confidence: float = 0.95,
) -> int:
    """The n at which the upper bound lies within `gap` of a flat target, on the whole unit cube.

    It is for uniform inputs and p = ∞, and it is a prediction, not a guarantee: the law behind it
    is a heuristic, which the study `rates` checks for d up to 3. The lower bound has the same law.
    For both at once, with bounds at most 2·`gap` apart, ask for the square root of the confidence.

    Another target's gap is at most that of a flat one with L + L* in place of L, so give that sum
    to be safe. Likewise, multiply `lipschitz` by d^(alpha / p) for another p, and by s^alpha for a
    cube of side s. If the inputs' density dips to q times the uniform one, divide n by q.

    Parameters
    ----------
    gap : float
        The largest distance from the target to the bound, in the units of y.
    lipschitz : float
        The L that the bounds use.
    noise_bound : float
        ē, which must be tight. It may be 0.
    d : int
        The number of inputs, at most 50.
    eta : float
        The noise comes within t of each bound with probability (t / ē)^η / 2. It is uniform at 1.
    alpha : float
        The Hölder exponent.
    confidence : float
        The probability, over the samples, that the gap is met.

    Examples
    --------
    >>> samples_needed(0.05, lipschitz=2.0, noise_bound=0.5, d=2)
    509562
    """
    _require(gap, "gap", "above 0", 0, math.inf)
    _require(lipschitz, "lipschitz", "above 0", 0, math.inf)
    _require(noise_bound, "noise_bound", "a number of at least 0", -math.ulp(0), math.inf)
    _require(eta, "eta", f"above 0 and at most {MAX_ETA}", 0, math.nextafter(MAX_ETA, math.inf))
    _require(alpha, "alpha", "above 0 and at most 1", 0, math.nextafter(1, 2))
    _require(confidence, "confidence", "between 0 and 1", 0, 1)
    _require(d, "d", f"a whole number from 1 to {MAX_D}", 0, MAX_D + 1, Integral)

    if gap >= 2 * noise_bound + lipschitz:  # any one sample will do
        return 1
    in_orthant, on_facet = (
        _chance(gap, lipschitz * 0.5**alpha, noise_bound, eta, axes / alpha) * 0.5**axes
        for axes in [d, d - 1]
    )
    if in_orthant < 1e-290:
        raise ValueError("That would take more than 1e290 samples.")
    # The count of spots need not fall at first, so take its last crossing.
    counts = np.geomspace(1e-3, 1e3 + d * math.log(on_facet / in_orthant), 20_000)
    spots = uncovered_spots(d, counts, counts * on_facet / in_orthant)
    logarithms = np.log(np.maximum.accumulate(np.clip(spots[::-1], 1e-300, 1e300)))
    needed = np.interp(math.log(-math.log(confidence)), logarithms, counts[::-1]) / in_orthant
    if gap > lipschitz:  # one sample near enough to the noise's bound serves the whole cube
        alone = min(_chance(gap - lipschitz, 1, noise_bound, eta, 0), 1 - 1e-16)
        return math.ceil(min(needed, math.log1p(-confidence) / math.log1p(-max(alone, 1e-300))))
    return math.ceil(needed)


def _chance(gap: float, deepest: float, bound: float, eta: float, power: float) -> float:
    """E (depth / deepest)^power, for the depth that a sample's noise leaves of the gap.

    Unlike the limit law it holds for a gap that is wider than the noise. A cone is cut off at
    `deepest`, where it would span the cube.
    """

    def share(distance_from_bound: float) -> float:
        depth = gap - distance_from_bound
        return float(min(depth / deepest, 1) ** power) if depth > 0 else 0.0

    if bound == 0:
        return share(0)
    reach = min(gap / bound, 1) ** eta  # both halves are integrated over the noise's quantiles
    start = min(max(2 - gap / bound, 0), 1) ** eta
    near = quad(lambda u: share(bound * (reach * u) ** (1 / eta)), 0, 1, epsabs=0, epsrel=1e-6)
    far = quad(lambda u: share(bound * (2 - u ** (1 / eta))), start, 1, epsabs=0, epsrel=1e-6)
    return float(reach * near[0] + far[0]) / 2


def _require(
    value: float, name: str, must_be: str, above: float, below: float, kind: type = Real
) -> None:
    if isinstance(value, bool) or not isinstance(value, kind) or not above < value < below:
        raise ValueError(f"{name} must be {must_be}, but is {value!r}.")
