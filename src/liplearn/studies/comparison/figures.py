from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from liplearn.studies.comparison.claims import at_best_bandwidth
from liplearn.studies.datasets import each_case, label
from liplearn.studies.drawing import (
    THEORY,
    Drawing,
    draw_curve,
    literal,
    mean_curve,
    nothing_to_show,
    panels,
    shared_legend,
)

NORMS = {"sup_error": "mean sup error", "l2_error": "mean $L_2$ error"}


def comparison_errors(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    etas = sorted(set(results["eta"].values))
    figure, grid = panels(2, len(etas), aspect=0.5 + len(etas) / 6, sharex=True, sharey="row")
    cells = dict(zip([(norm, eta) for norm in NORMS for eta in etas], grid, strict=True))
    tables = []
    for (norm, eta), axes in cells.items():
        for name, case in each_case(results):
            if label(case, "eta") == eta:
                tables.append(mean_curve(at_best_bandwidth(case[norm]), case=name, norm=norm))
                draw_curve(axes, tables[-1], **_style(results, case))
        axes.set(
            xlabel="$n$", ylabel=NORMS[norm], title=rf"$\eta = {eta:g}$" * (norm == "sup_error")
        )
        axes.label_outer()
    shared_legend(figure, columns=3)
    return Drawing(figure, pd.concat(tables))


def comparison_crossover(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    labels = results["case"].to_dataframe(name="name")[["estimator", "eta", "d", "alpha"]]
    table = claims.query("rule == 'rate' and role == 'test'").join(labels, on="case")
    if table.empty:
        return nothing_to_show("No case is a test.")
    figure, (axes,) = panels(aspect=0.9)
    for _, rows in table.sort_values("eta", kind="stable").groupby("estimator", sort=False):
        style = _style(results, results.sel(case=rows["case"].iloc[0]))
        axes.plot(rows["eta"], rows["measured"], "o", **style)
        axes.vlines(rows["eta"], rows["ci_low"], rows["ci_high"], color=style["color"])
    d, alpha = table[["d", "alpha"]].iloc[0]
    eta = np.linspace(min(table["eta"].min(), 1), max(table["eta"].max(), 3))
    axes.plot(eta, alpha / (d + eta * alpha), label="Theorem 7", **THEORY)
    axes.axhline(alpha / (d + 2 * alpha), label="Stone's rate", color="0.25", linestyle=":")
    axes.set(xlabel=r"$\eta$", ylabel="slope of the sup error")
    axes.legend()
    return Drawing(figure, table)


def _style(results: xr.Dataset, case: xr.Dataset) -> dict[str, Any]:
    if label(case, "role") == "control":
        return {"color": "0.5", "label": f"{label(case, 'case')} (control)"}
    estimator = label(case, "estimator")
    number = list(dict.fromkeys(results["estimator"].values)).index(estimator)
    return {"color": f"C{number}", "label": literal(estimator)}
