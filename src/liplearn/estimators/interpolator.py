"""Lipschitz interpolation with a known constant."""

from typing import Any

from numpy.typing import ArrayLike

from liplearn.arrays import Floats
from liplearn.envelopes.metric import Metric
from liplearn.envelopes.rounding import Rounding
from liplearn.estimators.guaranteed import GuaranteedRegressor
from liplearn.estimators.parameters import metric_of, one_for_each
from liplearn.kernels.scan import Distances


class LipschitzInterpolator(GuaranteedRegressor):
    """Lipschitz interpolation: Definitions 1 and 16 of Huang, Roberts and Calliess.

    The ceiling is min(yᵢ + L·d(x, sᵢ)), the floor is max(yᵢ − L·d(x, sᵢ)), and the prediction is
    their midpoint. The distance is d(x, s) = ‖scale · (x − s)‖_p ** alpha.

    Parameters
    ----------
    lipschitz : float, or array of shape (outputs,)
        L. The guarantees need it to be at least the target's best constant in this distance.
    noise_bound : float, pair (low, high), or array of shape (outputs, 2), optional
        The range of the noise. Bounds need it, and it centres the prediction if it is asymmetric.
    input_noise_bound : float, or array of shape (features,)
        The most by which each measured feature of a sample is off. It widens the bounds.
    outliers : int
        The bounds hold even if this many samples are arbitrarily wrong.
    p : float
        The norm: at least 1, or `numpy.inf`.
    alpha : float
        The Hölder exponent, above 0 and at most 1.
    scale : array of shape (features,), optional
        A factor for each feature.
    metric : callable, optional
        Replaces the norm. `metric(A, B)` returns distances of shape (len(A), len(B)).
    n_jobs : int, optional
        Threads for predicting with a norm. One by default, and all with -1.

    Examples
    --------
    >>> model = LipschitzInterpolator(lipschitz=2.0, noise_bound=0.25).fit([[0], [1]], [0, 1])
    >>> model.predict([[0.5]])
    array([0.5])
    >>> model.predict_bounds([[0.5]])
    (array([-0.25]), array([1.25]))
    """

    _PARAMETERS = (
        *("lipschitz", "noise_bound", "p", "alpha", "scale", "metric", "n_jobs"),
        *("input_noise_bound", "outliers"),
    )

    def __init__(
        self,
        lipschitz: ArrayLike,
        noise_bound: ArrayLike | None = None,
        *,
        input_noise_bound: ArrayLike = 0.0,
        outliers: int = 0,
        p: float = 2,
        alpha: float = 1.0,
        scale: ArrayLike | None = None,
        metric: Distances | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.lipschitz, self.noise_bound = lipschitz, noise_bound
        self.input_noise_bound, self.outliers = input_noise_bound, outliers
        self.p, self.alpha, self.scale, self.metric, self.n_jobs = p, alpha, scale, metric, n_jobs

    @property
    def lipschitz_(self) -> float | Floats:
        """The constant in use: a number, or one for each column of y."""
        return self._constants()

    def _cones(
        self, settings: dict[str, Any], features: int, outputs: int, rounding: Rounding
    ) -> tuple[Metric, Floats]:
        lipschitz = one_for_each(settings["lipschitz"], "lipschitz", outputs, "outputs")
        return metric_of(settings, features), lipschitz
