from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from liplearn.plotting.curves import THEORY, draw_curve, mean_curve
from liplearn.plotting.panels import (
    Drawing,
    literal,
    nothing_to_show,
    panels,
    shared_legend,
    wrapped_panels,
)
from liplearn.studies.comparison.claims import (
    at_best_bandwidth,
    in_the_running,
    methods,
    problems,
    tip_errors,
)
from liplearn.studies.datasets import each_case, label

NORMS = {"sup_error": "mean sup error", "l2_error": "mean $L_2$ error"}


def comparison_errors(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    """A column for each problem and η, since only those cases see the same data."""
    contests = [
        (name, eta, problem.sel(case=problem["eta"] == eta))
        for name, problem in problems(results).items()
        for eta in sorted(set(problem["eta"].values))
    ]
    is_titled = any(name for name, _, _ in contests)
    columns, styles, tables = min(len(contests), 4 if is_titled else 6), _styles(results), []
    rows = len(NORMS) * -(-len(contests) // columns)
    aspect = 0.9 if is_titled else 0.5 + columns / 6
    figure, grid = panels(rows, columns, aspect, sharex=True, sharey="row")
    cells = np.reshape(np.array(grid), (-1, len(NORMS), columns)).swapaxes(0, 1).reshape(2, -1)
    for norm, row in zip(NORMS, cells, strict=True):
        for axes, (problem, eta, cases) in zip(row, contests, strict=False):
            for name, case in each_case(cases):
                tables.append(mean_curve(at_best_bandwidth(case[norm]), case=name, norm=norm))
                draw_curve(axes, tables[-1], **styles[name])
            title = "\n".join([*map(literal, problem.split(", ")), rf"$\eta = {eta:g}$"]).strip()
            axes.set(xlabel="$n$", ylabel=NORMS[norm], title=title * (norm == "sup_error"))
            axes.label_outer()
            axes.tick_params(labelbottom=norm == "l2_error")
        for axes in row[len(contests) :]:
            axes.remove()
    shared_legend(figure, columns=min(columns, 3))
    return Drawing(figure, pd.concat(tables))


def comparison_crossover(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    """A panel for each problem, since the predicted rates depend on it."""
    labels = results["case"].to_dataframe(name="name")[["estimator", "eta", "d", "alpha"]]
    table = claims[
        (claims["quantity"] == "sup error") & claims["case"].isin(in_the_running(results))
    ]
    table = table.join(labels, on="case")
    if table.empty:
        return nothing_to_show("No case is a test.")
    shown = {
        name: rows.sort_values("eta", kind="stable")
        for name, problem in problems(results).items()
        if len(rows := table[table["case"].isin(problem["case"].values)])
    }
    styles = _styles(results)
    figure, grid = wrapped_panels(len(shown), r"$\eta$", "slope of the sup error", aspect=1.1)
    for axes, (problem, slopes) in zip(grid, shown.items(), strict=True):
        for row in slopes.itertuples():
            axes.plot(row.eta, row.measured, "o", **styles[row.case])
            axes.vlines(row.eta, row.ci_low, row.ci_high, color=styles[row.case]["color"])
        d, alpha = slopes[["d", "alpha"]].iloc[0]
        eta = np.linspace(min(slopes["eta"].min(), 1), max(slopes["eta"].max(), 3))
        axes.plot(eta, alpha / (d + eta * alpha), label="Theorem 7", **THEORY)
        axes.axhline(alpha / (d + 2 * alpha), label="Stone's rate", color="0.25", linestyle=":")
        axes.set(title=literal(fill(problem, 32)))
    shared_legend(figure, columns=min(len(shown) + 1, 3))
    return Drawing(figure, table)


def comparison_lower_bound(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    """A panel for each problem, and each η at which it has the clipped smoother, if any."""
    contests: dict[str, list[pd.DataFrame]] = {}
    for problem, cases in problems(results).items():
        clipped = cases["eta"][cases["estimator"] == "clipped"].values
        for name, errors, least in tip_errors(cases):
            if (eta := label(cases.sel(case=name), "eta")) in clipped or not len(clipped):
                title = f"{literal(fill(problem, 24))}\n$\\eta = {eta:g}$".strip()
                table = mean_curve(errors, case=name).assign(lower_bound=least)
                contests.setdefault(title, []).append(table)
    if not contests:
        return nothing_to_show("These results have no errors at the tip of a cone.")
    styles = _styles(results)
    figure, grid = wrapped_panels(
        len(contests), "$n$", "mean error at the tip", 4, aspect=1.2, sharey=True
    )
    for axes, (title, tables) in zip(grid, contests.items(), strict=True):
        for table in tables:
            draw_curve(axes, table, **styles[table["case"][0]])
        longest = max(tables, key=len)
        axes.plot(longest["n"], longest["lower_bound"], label="lower bound", **THEORY)
        axes.set(title=title)
    shared_legend(figure, columns=min(len(grid) + 1, 4))
    return Drawing(figure, pd.concat(table for tables in contests.values() for table in tables))


def _styles(results: xr.Dataset) -> dict[str, dict[str, Any]]:
    named = methods(results)
    controls = [name for name, case in each_case(results) if label(case, "role") == "control"]
    order = list(dict.fromkeys(named[name] for name in named if name not in controls))
    return {
        name: {
            "color": "0.5" if name in controls else f"C{order.index(method)}",
            "label": literal(method),
        }
        for name, method in named.items()
    }
