"""A figure with one panel for each case."""

from collections.abc import Callable

import pandas as pd
import xarray as xr
from matplotlib.axes import Axes

from liplearn.studies.datasets import each_case
from liplearn.studies.drawing import Drawing, shared_legend, wrapped_panels


def case_panels(
    results: xr.Dataset,
    draw: Callable[[Axes, xr.Dataset], pd.DataFrame],
    xlabel: str,
    ylabel: str,
    aspect: float = 0.72,
) -> Drawing:
    """`draw` fills a case's panel, and returns the numbers that it shows."""
    figure, grid = wrapped_panels(results.sizes["case"], aspect, xlabel, ylabel)
    tables = {}
    for axes, (name, case) in zip(grid, each_case(results), strict=True):
        tables[name] = draw(axes, case)
        axes.set(title=name)
        axes.tick_params(which="minor", labelleft=False)
    shared_legend(figure, columns=min(2 * len(grid), 6))
    return Drawing(figure, pd.concat(tables, names=["case"]).reset_index("case"))
