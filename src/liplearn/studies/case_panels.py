"""A figure with one panel for each case."""

from collections.abc import Callable

import pandas as pd
import xarray as xr
from matplotlib.axes import Axes

from liplearn.studies.datasets import each_case
from liplearn.studies.drawing import Drawing, panels, shared_legend

MAX_COLUMNS = 3


def case_panels(
    results: xr.Dataset,
    draw: Callable[[Axes, xr.Dataset], pd.DataFrame],
    xlabel: str,
    ylabel: str,
    aspect: float = 0.72,
) -> Drawing:
    """`draw` fills a case's panel, and returns the numbers that it shows."""
    count = results.sizes["case"]
    columns = min(count, MAX_COLUMNS)
    figure, grid = panels(-(-count // columns), columns, aspect)
    tables = {}
    for axes, (name, case) in zip(grid, each_case(results), strict=False):
        tables[name] = draw(axes, case)
        axes.set(title=name)
        axes.tick_params(which="minor", labelleft=False)
    for axes in grid[count - columns : count]:
        axes.set(xlabel=xlabel)
    for axes in grid[::columns]:
        axes.set(ylabel=ylabel)
    for axes in grid[count:]:
        axes.remove()
    shared_legend(figure, columns=2 * columns)
    return Drawing(figure, pd.concat(tables, names=["case"]).reset_index("case"))
