"""scikit-learn's score, for data without masked values."""

from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin

from liplearn.arrays import refuse_masked


class UnmaskedScore(RegressorMixin):  # type: ignore[misc]
    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """R² of the predictions."""
        refuse_masked(X, y, sample_weight)
        return float(super().score(X, y, sample_weight))
