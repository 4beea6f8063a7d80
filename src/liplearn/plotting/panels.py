"""Figures made of panels. Sizes, fonts and colours come from the style that is in force."""

from collections.abc import Callable, Container, Mapping
from typing import Any, NamedTuple

import matplotlib as mpl
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure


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
    count: int, xlabel: str = "", ylabel: str = "", columns: int = 3, **options: Any
) -> tuple[Figure, list[Axes]]:
    """Exactly `count` panels, up to `columns` a row, with labels along the outer edges."""
    columns = min(count, columns)
    figure, grid = panels(-(-count // columns), columns, **options)
    for axes in grid[count:]:
        axes.remove()
    for axes in grid[count - columns : count]:
        axes.set(xlabel=xlabel)
    for axes in grid[::columns]:
        axes.set(ylabel=ylabel)
    return figure, grid[:count]


def case_panels(
    cases: Mapping[str, xr.Dataset],
    draw: Callable[[Axes, xr.Dataset], pd.DataFrame],
    xlabel: str = "",
    ylabel: str = "",
    aspect: float = 0.72,
    legend_columns: int = 6,
    **options: Any,
) -> Drawing:
    """`wrapped_panels` for cases. `draw` fills one, and returns the numbers that it shows."""
    figure, grid = wrapped_panels(len(cases), xlabel, ylabel, aspect=aspect, **options)
    tables = {}
    for axes, (name, case) in zip(grid, cases.items(), strict=True):
        tables[name] = draw(axes, case)
        axes.set(title=name)
    shared_legend(figure, min(2 * len(grid), legend_columns))
    return Drawing(figure, pd.concat(tables, names=["case"]).reset_index("case"))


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
