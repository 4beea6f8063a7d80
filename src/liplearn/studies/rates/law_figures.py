"""The limit laws, which have no fitted constant, beside the measurements."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from liplearn.analysis.regression import upper_half
from liplearn.plotting.curves import THEORY, mean_curve
from liplearn.plotting.panels import Drawing, nothing_to_show, panels, shared_legend
from liplearn.studies.datasets import label
from liplearn.studies.rates import laws

NO_LAW = "These results have no case of flat or plane with a limit law."


def rates_laws(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    if not (cases := dict(laws.cases_with_a_law(results))):
        return nothing_to_show(NO_LAW)
    quantities = [laws.POINT_GAP, laws.POINT_ERROR, laws.SUP_GAP]
    figure, grid = panels(2, 3, aspect=1, sharex=True, sharey="row", height_ratios=[3, 2])
    tables = []
    for name, case in cases.items():
        style = _style(case)
        for quantity, (measured, predicted) in laws.comparisons(case).items():
            values, ratios = grid[quantities.index(quantity) :: 3]
            table = mean_curve(measured, case=name, quantity=quantity).assign(predicted=predicted)
            n, ratio = table["n"], table["mean"] / predicted
            values.loglog(n, table["mean"], "o", markersize=1.6, **style)
            values.plot(n, predicted, label="limit law", color="0.25", linewidth=0.4, zorder=1)
            judged = n >= upper_half(measured)["n"].values[0]
            ratios.plot(n, ratio, linewidth=0.4, alpha=0.3, color=style["color"])
            ratios.plot(n[judged], ratio[judged], linewidth=0.7, color=style["color"])
            tables.append(table)
    for values, ratios, quantity in zip(grid, grid[3:], quantities, strict=False):
        values.set(title=quantity.capitalize())
        ratios.axhline(1, **THEORY)
        ratios.set(xlabel="$n$", ylim=(0.85, 1.15))
    grid[0].set(ylabel="mean")
    grid[3].set(ylabel="measured / predicted")
    shared_legend(figure, columns=6)
    return Drawing(figure, pd.concat(tables))


def rates_distributions(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    if not (cases := dict(laws.cases_with_a_law(results))):
        return nothing_to_show(NO_LAW)
    figure, pair = panels(1, 2, aspect=0.8, sharey=True)
    ranks_of = {laws.POINT_GAP: laws.point_ranks, laws.SUP_GAP: laws.sup_ranks}
    tables = []
    for axes, quantity in zip(pair, ranks_of, strict=True):
        for name, case in cases.items():
            if (ranks := ranks_of[quantity](case)) is not None:
                shares = np.mean(laws.shares_below(ranks), axis=0)
                axes.plot(laws.LEVELS, shares, linewidth=0.5, **_style(case))
                columns = {"predicted": laws.LEVELS, "measured": shares}
                tables.append(pd.DataFrame({"case": name, "quantity": quantity, **columns}))
        axes.plot([0, 1], [0, 1], label="limit law", **THEORY)[0].set(zorder=3)
        axes.set(title=quantity.capitalize(), xlabel="predicted share below a value")
    pair[0].set(ylabel="measured share")
    shared_legend(figure, columns=6)
    return Drawing(figure, pd.concat(tables))


def _style(case: xr.Dataset) -> dict[str, Any]:
    d = label(case, "d")
    return {"color": f"C{d - 1}", "label": f"$d = {d}$"}
