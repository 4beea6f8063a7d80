"""Measured curves and slopes, beside the theory's."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes

from liplearn.analysis.regression import interval, recorded, resampled_means

THEORY: dict[str, Any] = {"color": "0.25", "linestyle": "--", "linewidth": 0.8, "zorder": 1.5}


def mean_curve(values: xr.DataArray, **labels: object) -> pd.DataFrame:
    """The mean over replicates at each size, with its 95% interval."""
    values = recorded(values)
    means = resampled_means(values.values)
    low, high, error = interval(means)
    with np.errstate(all="ignore"):  # positive errors are skewed, and their logarithms less so
        factor = np.where(
            (values.values > 0).all(axis=0) & (error > 0), np.exp(high / means[0] - 1), 0
        )
        low, high = np.where(factor > 0, [means[0] / factor, means[0] * factor], [low, high])
    size = str(values.dims[1])
    return pd.DataFrame({**labels, size: values[size], "mean": means[0], "low": low, "high": high})


def draw_curve(axes: Axes, curve: pd.DataFrame, x: str = "n", **style: Any) -> None:
    """A table from `mean_curve`, as a line in a band on log-log axes."""
    (line,) = axes.loglog(curve[x], curve["mean"], **style)
    axes.fill_between(
        curve[x], curve["low"], curve["high"], color=line.get_color(), alpha=0.25, linewidth=0
    )
    axes.tick_params(which="minor", labelbottom=False)


def draw_rate(axes: Axes, curve: pd.DataFrame, exponent: float, x: str = "n", **style: Any) -> None:
    """(log n / n) ** exponent, through the curve's last point: the theory gives no constant."""
    n = curve[x].to_numpy(dtype=float)
    rate = (np.log(n) / n) ** exponent
    axes.loglog(n, rate * curve["mean"].iloc[-1] / rate[-1], **THEORY | style)


def draw_exponents(axes: Axes, claims: pd.DataFrame, by: str) -> None:
    """Measured slopes with their intervals, against the predicted exponents."""
    for number, (name, rows) in enumerate(claims.groupby(by, sort=False)):
        style: dict[str, Any] = {"color": f"C{number}", "linewidth": 0.8}
        axes.vlines(rows["predicted"], rows["ci_low"], rows["ci_high"], **style)
        axes.plot(rows["predicted"], rows["measured"], "os^vD<>"[number % 7], label=name, **style)
    axes.axline((0.3, 0.3), slope=1, label="measured = predicted", **THEORY)
    axes.set(xlabel="predicted exponent", ylabel="measured slope")
