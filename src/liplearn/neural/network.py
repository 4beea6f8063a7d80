"""A neural network whose Lipschitz bound holds by construction."""

import math
from numbers import Integral, Real
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, MultiOutputMixin
from sklearn.utils import check_random_state, gen_batches
from sklearn.utils.validation import check_is_fitted, validate_data

from liplearn.arrays import Floats, refuse_masked
from liplearn.estimators.losses import Loss, LossName
from liplearn.estimators.scoring import UnmaskedScore
from liplearn.neural.layers import Kind, forward, gain, initial_parameters, layers
from liplearn.neural.slopes import norm_product, steepest_slope
from liplearn.neural.training import train
from liplearn.neural.units import far_rows, feature_units, shared_units, stray_rows

ROWS_IN_CACHE = 512
PROBES = 2048
FEWEST_STEPS, MOST_STEPS = 4000, 2**16  # by default


class LipschitzNetwork(MultiOutputMixin, UnmaskedScore, BaseEstimator):  # type: ignore[misc]
    """A ReLU network with ‖f(a) − f(b)‖₂ ≤ lipschitz · ‖a − b‖₂.

    Parameters
    ----------
    lipschitz : float
        The bound, in the units of X and y. `math.inf` gives an ordinary network.
    loss : {"absolute", "pinball", "squared"}
    quantile : float
        The level of the pinball loss.
    layers : {"sandwich", "spectral"}
        Sandwich layers (Wang and Manchester 2023) can use all of the bound. Spectral normalisation
        uses far less of it, and is there for comparison.
    width, depth : int
        The size and the number of the hidden layers.
    steps : int, optional
        By default one for every four samples, but from 4,000 to 65,536.
    batch_size : int
    learning_rate : float
        The peak of a quadratic warm-up and decay.
    output_range : (low, high), optional
        Predictions are clipped to it. By default, the range of each column of y.
    random_state : int, RandomState or None

    Attributes
    ----------
    certified_bound_ : float
        No two points have a steeper slope. It is at most `lipschitz`.
    measured_slope_ : float
        The steepest slope found among the samples: a lower bound on the network's constant.
    network_ : list of (weight, bias)
        The perceptron, in double precision, between standardised inputs and outputs.

    Examples
    --------
    >>> X = np.linspace(-1, 1, 200)[:, None]
    >>> model = LipschitzNetwork(lipschitz=2.0, steps=500, random_state=0).fit(X, np.sign(X[:, 0]))
    >>> round(model.measured_slope_, 1), round(model.certified_bound_, 1)
    (2.0, 2.0)
    """

    def __init__(
        self,
        lipschitz: float,
        *,
        loss: LossName = "absolute",
        quantile: float = 0.5,
        layers: Literal["sandwich", "spectral"] = "sandwich",
        width: int = 32,
        depth: int = 3,
        steps: int | None = None,
        batch_size: int = 128,
        learning_rate: float = 0.01,
        output_range: tuple[float, float] | None = None,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.lipschitz = lipschitz
        self.loss = loss
        self.quantile = quantile
        self.layers = layers
        self.width = width
        self.depth = depth
        self.steps = steps
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.output_range = output_range
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train on X of shape (samples, features) and y of (samples,) or (samples, outputs)."""
        self._check_parameters()
        loss = Loss(self.loss, self.quantile)
        refuse_masked(X, y)
        points, values = validate_data(self, X, y, dtype=np.float64, multi_output=True)
        self._output_shape = values.shape[1:]
        values = values.astype(np.float64).reshape(len(values), -1)
        self._range = self.output_range or (values.min(axis=0), values.max(axis=0))

        near = ~far_rows(points)
        self._x_centre, self._x_scale = x_units = feature_units(points[near])
        inputs = x_units.standardise(points)
        usual = values[near][~stray_rows(inputs[near], values[near], loss)]
        self._y_centre, self._y_scale = y_units = shared_units(usual)
        targets = y_units.standardise(values)
        # A row's gradient grows with its distance, and a far one's would drown all the others.
        distances = np.abs(inputs).max(axis=1, keepdims=True)
        reach = distances[near].max() or 1.0
        weights = reach / np.maximum(distances, reach)

        slope_unit = self._y_scale / self._x_scale
        bound = self.lipschitz / slope_unit
        kind: Kind = self.layers if math.isfinite(self.lipschitz) else "unbounded"
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31))
        sizes = [inputs.shape[1], *[self.width] * self.depth, targets.shape[1]]
        parameters = train(
            kind,
            initial_parameters(kind, sizes, bound, inputs[near], rng),
            bound,
            inputs,
            targets,
            weights,
            loss=loss,
            steps=self.steps or min(max(len(inputs) // 4, FEWEST_STEPS), MOST_STEPS),
            batch_size=self.batch_size,
            learning_rate=self.learning_rate,
            rng=rng,
        )
        if not all(np.isfinite(array).all() for array in parameters.matrices + parameters.biases):
            raise ValueError(f"training diverged: lower learning_rate from {self.learning_rate}")

        self.network_ = layers(kind, parameters, bound)
        narrowest = float(np.min(self._x_scale))
        lengths = np.full(inputs.shape[1], self._x_scale / narrowest)
        if kind == "unbounded":
            certified = norm_product(self.network_, lengths) * np.max(slope_unit)
        else:
            certified = np.max(gain(parameters, bound) * slope_unit)
        self.certified_bound_ = float(min(certified, self.lipschitz))
        # Between samples too, since a network is steepest in the gap at a jump.
        first, second = rng.choice(inputs[near], (2, PROBES))
        probes = first + rng.random((PROBES, 1)) ** 2 * (second - first)
        self.measured_slope_ = steepest_slope(self._outputs, probes, lengths) / narrowest
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """The outputs, of shape (queries,) or (queries, outputs) as y was."""
        check_is_fitted(self, "network_")
        refuse_masked(X)
        points = validate_data(self, X, dtype=np.float64, reset=False)
        outputs = self._outputs((points - self._x_centre) / self._x_scale)
        return outputs.reshape(len(points), *self._output_shape)

    def _outputs(self, inputs: Floats) -> Floats:
        blocks = gen_batches(len(inputs), ROWS_IN_CACHE)
        outputs = np.concatenate([forward(self.network_, inputs[rows]) for rows in blocks])
        return np.asarray(np.clip(self._y_centre + self._y_scale * outputs, *self._range))

    def _check_parameters(self) -> None:
        if not (isinstance(self.lipschitz, Real) and self.lipschitz > 0):
            raise ValueError(f"lipschitz must be a positive number, not {self.lipschitz!r}")
        if not (isinstance(self.learning_rate, Real) and 0 < self.learning_rate < math.inf):
            raise ValueError(f"learning_rate must be a positive number, not {self.learning_rate!r}")
        if self.layers not in ("sandwich", "spectral"):
            raise ValueError(f"layers must be 'sandwich' or 'spectral', not {self.layers!r}")
        for name in ["width", "depth", "batch_size"] + ["steps"] * (self.steps is not None):
            if not (isinstance(count := getattr(self, name), Integral) and int(count) > 0):
                raise ValueError(f"{name} must be a positive integer, not {count!r}")
        match self.output_range:
            case None:
                pass
            case (Real() as low, Real() as high) if low <= high:
                pass
            case other:
                raise ValueError(f"output_range must be (low, high), in that order, not {other!r}")
