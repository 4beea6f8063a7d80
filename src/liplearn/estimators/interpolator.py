"""Lipschitz interpolation with a known constant."""

import numpy as np
from numpy.typing import ArrayLike

from liplearn.arrays import Floats
from liplearn.estimators.base import EnvelopeRegressor, Fit
from liplearn.estimators.parameters import one_for_each
from liplearn.estimators.refutation import Refutation
from liplearn.kernels.scan import Distances


class LipschitzInterpolator(EnvelopeRegressor):
    """Lipschitz interpolation: Definitions 1 and 16 of Huang, Roberts and Calliess.

    The ceiling is min(yᵢ + L·d(x, sᵢ)), the floor is max(yᵢ − L·d(x, sᵢ)), and the prediction is
    their midpoint. The distance is d(x, s) = ‖scale · (x − s)‖_p ** alpha.

    Parameters
    ----------
    lipschitz : float, or array of shape (outputs,)
        L. The guarantees need it to be at least the target's best constant in this distance.
    noise_bound : float, pair (low, high), or array of shape (outputs, 2), optional
        The range of the noise. Bounds need it, and it centres the prediction if it is asymmetric.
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

    def __init__(
        self,
        lipschitz: ArrayLike,
        noise_bound: ArrayLike | None = None,
        *,
        p: float = 2,
        alpha: float = 1.0,
        scale: ArrayLike | None = None,
        metric: Distances | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.lipschitz, self.noise_bound = lipschitz, noise_bound
        self.p, self.alpha, self.scale, self.metric, self.n_jobs = p, alpha, scale, metric, n_jobs

    def predict_bounds(self, X: ArrayLike) -> tuple[Floats, Floats]:
        """The lower and upper bounds of Remark 2, each shaped like a prediction.

        They contain the noise-free target if the constants are true and the inputs are exact. Data
        can refute the constants, which raises `RefutedConstants`, but can never confirm them.
        """
        fit = self._fitted()
        if self._refutation is None:
            raise ValueError("Bounds need a noise_bound. Give one, or 0 for exact data, and refit.")
        self._refutation.check()
        envelopes, queries = self._prepare(fit, X)
        lower, upper = envelopes.bounds(queries, None, fit.threads)
        if not fit.output_shape:
            lower, upper = lower.ravel(), upper.ravel()
        # Where the data pin the target down, rounding can cross the two.
        return np.minimum(lower, upper), np.maximum(lower, upper)

    def _own_parameter(self) -> object:
        return self.lipschitz

    def _start(self, fit: Fit, own_parameter: ArrayLike, has_noise_bound: bool) -> None:
        outputs = len(fit.envelopes.lipschitz)
        fit.envelopes.lipschitz = one_for_each(own_parameter, "lipschitz", outputs, "outputs")
        self._refutation = Refutation(fit.envelopes, fit.rounding) if has_noise_bound else None
