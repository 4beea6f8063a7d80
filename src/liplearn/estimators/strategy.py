"""The network paper's online strategy, over any regressor."""

import math
from collections.abc import Callable
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from liplearn.arrays import Floats, refuse_masked


def paper_schedule(size: int, inputs: int, constant: float = 2.0) -> float:
    """Theorem 2's bound for T samples, c·(log T)^(1/(m+2)), with m = `inputs`.

    The paper leaves c free. Its m is Lemma 3's, which counts a window and its outcome together.
    """
    return constant * math.pow(math.log(size), 1 / (inputs + 2))


def power_schedule(size: int, inputs: int, constant: float = 1.0) -> float:
    """The bound c·T^(1/(m+2)), which grows faster than the proof of Theorem 2 allows."""
    return constant * math.pow(size, 1 / (inputs + 2))


def windows_of(series: Floats, window: int) -> Floats:
    """Each run of `window` observations as a row, the latest first.

    The shape (..., length, dimension) becomes (..., length − window + 1, window · dimension).
    """
    length = series.shape[-2]
    lags = [series[..., window - 1 - lag : length - lag, :] for lag in range(window)]
    return np.concatenate(lags, axis=-1)


class OnlineStrategy:
    """Forecasts each observation from the `window` before it, and refits as the data double.

    Parameters
    ----------
    make_model : callable
        Given the number T of (window, outcome) pairs so far, returns a regressor to fit to them.
        This is where a schedule sets the Lipschitz bound.
    window : int
    first_fit : int
        The first T. Until then, forecasts are NaN.

    Attributes
    ----------
    model : the latest fitted regressor, or None

    Examples
    --------
    >>> from liplearn import LipschitzRegressor
    >>> strategy = OnlineStrategy(lambda T: LipschitzRegressor(paper_schedule(T, 1)), first_fit=2)
    >>> strategy.observe([1, 2, 1, 2, 1]).round(3)
    array([nan, nan, nan,  2.,  1.])
    >>> print(strategy.forecast().round(3))
    2.0
    """

    def __init__(
        self, make_model: Callable[[int], Any], window: int = 1, first_fit: int = 64
    ) -> None:
        if not callable(make_model):
            raise ValueError(f"make_model must be a function of T, but is {make_model!r}.")
        for name, count, least in [("window", window, 1), ("first_fit", first_fit, 2)]:
            if not isinstance(count, Integral) or count < least:
                raise ValueError(
                    f"{name} must be an integer of at least {least}, but is {count!r}."
                )
        self.make_model, self.window = make_model, window
        self.model: Any = None
        self._next_fit = first_fit
        self._shape: tuple[int, ...] = ()  # of one observation
        self._history = np.empty((0, 0))  # with room for all that comes before the next fit
        self._length = 0

    def observe(self, observations: ArrayLike) -> Floats:
        """Take the next observations, and return the forecast made for each before it was seen.

        The shape is (steps,) or (steps, dimension). How a series is cut into calls does not matter.
        """
        series = self._as_rows(observations)
        forecasts = np.full_like(series, np.nan)
        done = 0
        while done < len(series):
            start = self._length
            arrivals = series[done : done + len(self._history) - start]
            stop = start + len(arrivals)
            self._history[start:stop] = arrivals
            forecasts[done : done + len(arrivals)] = self._forecasts(start, stop)
            if stop == len(self._history):
                self._refit()
            self._length, done = stop, done + len(arrivals)
        return forecasts.reshape(len(series), *self._shape)

    def forecast(self) -> Floats:
        """The forecast of the next observation."""
        if self.model is None:
            missing = self._next_fit + self.window - self._length
            raise ValueError(f"The first fit needs {missing} more observations.")
        return self._forecasts(self._length, self._length + 1).reshape(self._shape)

    def _as_rows(self, observations: ArrayLike) -> Floats:
        refuse_masked(observations)
        series = np.asarray(observations, dtype=np.float64)
        if series.ndim not in (1, 2) or (self._length and series.shape[1:] != self._shape):
            raise ValueError(
                "observations must have shape (steps,) or (steps, dimension), with the same "
                f"dimension in every call, but have shape {series.shape}."
            )
        if not np.isfinite(series).all():
            raise ValueError("observations must be finite.")
        rows = series if series.ndim == 2 else series[:, None]
        if not self._length:
            self._shape = series.shape[1:]
            self._history = np.empty((self.window + self._next_fit, rows.shape[1]))
        return rows

    def _forecasts(self, start: int, stop: int) -> Floats:
        if self.model is None:
            return np.array(np.nan)
        windows = windows_of(self._history[start - self.window : stop - 1], self.window)
        return np.reshape(self.model.predict(windows), (stop - start, -1))

    def _refit(self) -> None:
        outcomes = self._history[self.window :].reshape(-1, *self._shape)
        windows = windows_of(self._history[:-1], self.window)
        self.model = self.make_model(self._next_fit).fit(windows, outcomes)
        self._history = np.pad(self._history, [(0, self._next_fit), (0, 0)])
        self._next_fit *= 2
