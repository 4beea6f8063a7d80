"""Lipschitz interpolation with a constant learned from the data."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from liplearn.arrays import Floats
from liplearn.envelopes.envelopes import Envelopes
from liplearn.envelopes.noise_range import NoiseRange
from liplearn.envelopes.rounding import Rounding
from liplearn.estimators.base import EnvelopeRegressor, Fit
from liplearn.estimators.parameters import metric_of, one_for_each
from liplearn.estimators.slopes import SteepestPairs
from liplearn.kernels.scan import Distances


class LACKI(EnvelopeRegressor):
    """Lazily adapted constant kinky inference: Definition 13 of Huang, Roberts and Calliess.

    It interpolates with `kappa` times the least constant that the data allow. That least constant
    never exceeds the true one, so bounds built on it would mislead, and none are offered.

    Parameters
    ----------
    noise_bound : float, pair (low, high), or array of shape (outputs, 2)
        The range of the noise. Its width is the paper's λ.
    kappa : float
        Strongin's safety factor, at least 1.
    p, alpha, scale, metric, n_jobs
        As for `LipschitzInterpolator`.

    Attributes
    ----------
    lipschitz_ : float, or array of shape (outputs,)
        The constant in use, with `kappa`.

    Examples
    --------
    >>> model = LACKI(noise_bound=0.5).fit([[0], [1], [2]], [0, 4, 5])
    >>> round(model.lipschitz_, 9)
    3.0
    """

    _PARAMETERS = "kappa", "noise_bound", "p", "alpha", "scale", "metric", "n_jobs"

    def __init__(
        self,
        noise_bound: ArrayLike,
        *,
        p: float = 2,
        alpha: float = 1.0,
        kappa: float = 1.0,
        scale: ArrayLike | None = None,
        metric: Distances | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.noise_bound, self.kappa = noise_bound, kappa
        self.p, self.alpha, self.scale, self.metric, self.n_jobs = p, alpha, scale, metric, n_jobs

    @property
    def lipschitz_(self) -> float | Floats:
        return self._constants()

    def _empty_envelopes(
        self, settings: dict[str, Any], features: int, noise: NoiseRange, rounding: Rounding
    ) -> Envelopes:
        if settings["noise_bound"] is None:
            raise ValueError("LACKI needs a noise_bound. Give 0 for exact data.")
        return Envelopes(metric_of(settings, features), np.zeros(len(noise.width)), noise)

    def _start(self, fit: Fit) -> None:
        width = fit.envelopes.noise.width
        kappa = one_for_each(fit.settings["kappa"], "kappa", len(width), "outputs", least=1)
        steepest = SteepestPairs(fit.envelopes, width, kappa)
        steepest.update()
        self._steepest = steepest

    def _current(self, fit: Fit) -> Envelopes:
        return self._steepest.update()
