"""What the figures share. Sizes, fonts and colours come from the style that is in force."""

from collections.abc import Container
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from liplearn.analysis.regression import recorded, resampled_means

THEORY: dict[str, Any] = {"color": "0.25", "linestyle": "--", "linewidth": 0.8, "zorder": 1.5}


class Drawing(NamedTuple):
    figure: Figure
    table: pd.DataFrame
    """The numbers that the figure shows."""


def panels(
    rows: int = 1, columns: int = 1, aspect: float = 0.8, **options: Any
) -> tuple[Figure, list[Axes]]:
    """A figure one column wide, or two if panels stand side by side. `aspect` is a panel's."""
    width = mpl.rcParams["figure.figsize"][0] * min(columns, 2)
    figure = Figure(figsize=(width, width / columns * aspect * rows), layout="constrained")
    return figure, list(figure.subplots(rows, columns, squeeze=False, **options).flat)


def wrapped_panels(
    count: int, aspect: float, xlabel: str, ylabel: str
) -> tuple[Figure, list[Axes]]:
    """Exactly `count` panels, three a row, with labels along the outer edges."""
    columns = min(count, 3)
    figure, grid = panels(-(-count // columns), columns, aspect)
    for axes in grid[count:]:
        axes.remove()
    for axes in grid[count - columns : count]:
        axes.set(xlabel=xlabel)
    for axes in grid[::columns]:
        axes.set(ylabel=ylabel)
    return figure, grid[:count]


def mean_curve(values: xr.DataArray, **labels: object) -> pd.DataFrame:
    """The mean over replicates at each size, with its 95% bootstrap interval."""
    values = recorded(values)
    with np.errstate(invalid="ignore"):  # diverged runs are infinite
        means = resampled_means(values.values)
        low, high = np.quantile(means[1:], [0.025, 0.975], axis=0)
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


def shared_legend(figure: Figure, columns: int = 4, without: Container[str] = ()) -> None:
    """One legend under the panels, with each label once."""
    entries = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
        if label not in without
    }
    if entries:
        figure.legend(entries.values(), entries.keys(), loc="outside lower center", ncols=columns)


def nothing_to_show(reason: str) -> Drawing:
    """For a config that runs none of the cases that a figure is about."""
    figure, (axes,) = panels(aspect=0.15)
    axes.text(0.5, 0.5, reason, horizontalalignment="center")
    axes.set_axis_off()
    return Drawing(figure, pd.DataFrame({"note": [reason]}))


def literal(text: str) -> str:
    """Users' text, which Matplotlib must not read as mathematics."""
    return text.replace("$", r"\$")
