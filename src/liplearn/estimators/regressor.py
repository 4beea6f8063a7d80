"""The exact empirical minimiser over all L-Lipschitz functions."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, MultiOutputMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from liplearn.arrays import Floats, Integers, refuse_masked
from liplearn.estimators.interpolator import LipschitzInterpolator
from liplearn.estimators.losses import Loss, LossName
from liplearn.estimators.parameters import checked_metric
from liplearn.estimators.programme import fit_all_pairs, fit_chain
from liplearn.estimators.scoring import UnmaskedScore
from liplearn.kernels.scan import Distances

MOST_ROWS_ON_A_LINE = 2**18
MOST_ROWS = 2**13


class LipschitzRegressor(MultiOutputMixin, UnmaskedScore, BaseEstimator):  # type: ignore[misc]
    """The L-Lipschitz function of least loss on the data: the minimiser that Theorem 2 assumes.

    A linear or quadratic programme gives its values at the samples, and Lipschitz interpolation
    extends them. Each column of y is fitted by itself. It takes up to 262,144 rows of one feature
    with `alpha` = 1 and no `metric`, and otherwise up to 8,192 rows. Where several functions
    have the least loss, it takes the mean of the least and the greatest at the samples.

    Parameters
    ----------
    lipschitz : float, or array of shape (outputs,)
    loss : {"absolute", "pinball", "squared"}
    quantile : float
        The level of the pinball loss.
    p, alpha, scale, metric, n_jobs
        As for `LipschitzInterpolator`.

    Attributes
    ----------
    fitted_values_ : array shaped like y
        The smoothed data.
    interpolator_ : LipschitzInterpolator
        Their extension.

    Examples
    --------
    >>> model = LipschitzRegressor(lipschitz=1.0, loss="squared").fit([[0], [1]], [0, 3])
    >>> model.fitted_values_.round(6)
    array([1., 2.])
    """

    def __init__(
        self,
        lipschitz: ArrayLike,
        *,
        loss: LossName = "absolute",
        quantile: float = 0.5,
        p: float = 2,
        alpha: float = 1.0,
        scale: ArrayLike | None = None,
        metric: Distances | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.lipschitz, self.loss, self.quantile = lipschitz, loss, quantile
        self.p, self.alpha, self.scale, self.metric, self.n_jobs = p, alpha, scale, metric, n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Solve for X of shape (samples, features) and y of (samples,) or (samples, outputs)."""
        loss = Loss(self.loss, self.quantile)
        refuse_masked(X, y)
        rows, outcomes = validate_data(self, X, y, dtype=np.float64, multi_output=True)
        outcomes = outcomes.astype(np.float64)
        most = MOST_ROWS_ON_A_LINE if self._is_on_a_line() else MOST_ROWS
        if len(rows) > most:
            raise ValueError(
                f"X has {len(rows):,} rows, and the exact fit takes at most {most:,} of this kind. "
                "Subsample, or use LipschitzNetwork."
            )
        shared = self.get_params(deep=False)
        del shared["loss"], shared["quantile"]
        # Fitting one row checks the shared parameters before the costly part.
        interpolator = LipschitzInterpolator(**shared).fit(rows[:1], outcomes[:1])

        points, sites = np.unique(rows, axis=0, return_inverse=True)
        columns = zip(
            np.atleast_1d(interpolator.lipschitz_), outcomes.reshape(len(rows), -1).T, strict=True
        )
        values = np.column_stack([self._values(points, sites, loss, *each) for each in columns])
        values = values.reshape(len(points), *outcomes.shape[1:])
        self.interpolator_, self.fitted_values_ = interpolator.fit(points, values), values[sites]
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """The prediction at each row of X, shaped like y."""
        check_is_fitted(self, "interpolator_")
        refuse_masked(X)
        return self.interpolator_.predict(validate_data(self, X, dtype=np.float64, reset=False))

    def _is_on_a_line(self) -> bool:
        """Whether distances add up along the sorted points, so that only neighbours bind."""
        return bool(self.n_features_in_ == 1 and self.alpha == 1 and self.metric is None)

    def _values(
        self, points: Floats, sites: Integers, loss: Loss, lipschitz: float, outcomes: Floats
    ) -> Floats:
        metric = checked_metric(points.shape[1], self.p, self.alpha, self.scale, self.metric)
        if self._is_on_a_line():
            limits = lipschitz * metric.lengths(np.diff(points, axis=0))
            return fit_chain(limits, sites, outcomes, loss)

        def limits_between(first: Integers, second: Integers) -> Floats:
            return lipschitz * metric.distances(points[first], points[second])

        return fit_all_pairs(limits_between, sites, outcomes, loss)
