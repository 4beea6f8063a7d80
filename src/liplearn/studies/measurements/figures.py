import json
import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes

from liplearn.fitting.assessment import INTERPOLATION, LINEAR, NEIGHBOURS, ON_RESIDUALS
from liplearn.plotting.curves import THEORY
from liplearn.plotting.panels import Drawing, case_panels, literal
from liplearn.studies.datasets import each_case, has, label
from liplearn.studies.measurements.claims import best_interpolation

COLOURS = {INTERPOLATION: "C0", ON_RESIDUALS: "C2", LINEAR: "C1", NEIGHBOURS: "C4"}
Panel = Callable[[Axes, xr.Dataset, dict[str, Any]], pd.DataFrame]


def measurements_errors(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    return _by_case(results, _errors, aspect=0.5)


def measurements_predictions(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    def panel(axes: Axes, case: xr.Dataset, summary: dict[str, Any]) -> pd.DataFrame:
        draw = _free_runs if summary["interval"] is None else _against_measured
        return draw(axes, case.dropna("point", subset=["row"]), summary)

    return _by_case(results, panel, aspect=0.7)


def _by_case(results: xr.Dataset, panel: Panel, aspect: float) -> Drawing:
    def draw(axes: Axes, case: xr.Dataset) -> pd.DataFrame:
        return panel(axes, case, json.loads(label(case, "summary")))

    cases = dict(each_case(results))
    columns = max(2, round(math.sqrt(len(cases) / 2)))
    return case_panels(cases, draw, aspect=aspect, legend_columns=4, columns=columns)


def _errors(axes: Axes, case: xr.Dataset, summary: dict[str, Any]) -> pd.DataFrame:
    models = [model for model in COLOURS if model in summary["models"]]
    rmse = case["rmse"].sel(model=models)
    table = pd.DataFrame(
        {"model": models}
        | {name: getattr(rmse, name)("replicate") for name in ("mean", "min", "max")}
    )
    # A run that is far off would flatten the other bars, so it gets only its number.
    is_drawn = np.isfinite(table["mean"]) & (table["mean"] <= 1000 * table["mean"].median())
    bars = axes.barh(models, table["mean"].where(is_drawn, 0), color=[COLOURS[m] for m in models])
    axes.hlines(table["model"][is_drawn], table["min"][is_drawn], table["max"][is_drawn], "0.15")
    for bar, mean, end in zip(bars, table["mean"], table["max"].where(is_drawn, 0), strict=True):
        text = f" {mean:.3g}" if np.isfinite(mean) else " diverged"
        axes.text(end, bar.get_center()[1], text, verticalalignment="center", fontsize="small")
    axes.invert_yaxis()
    axes.margins(x=0.25)
    kind = "free-run" if summary["interval"] is None else "held-out"
    axes.set(xlabel=f"{kind} RMSE of {_target(summary)}")
    return table


def _free_runs(axes: Axes, case: xr.Dataset, summary: dict[str, Any]) -> pd.DataFrame:
    table = _points(case, summary)
    axes.plot(table["measured"].to_numpy(), color="0.15", label="measured", zorder=3, linewidth=0.7)
    low, high = axes.get_ylim()
    for model in summary["models"]:
        axes.plot(table[model].to_numpy(), color=COLOURS[model], label=model, linewidth=0.9)
    limits = np.clip(axes.get_ylim(), low - (high - low) / 2, high + (high - low) / 2)
    axes.set(xlabel="held-out step", ylabel=_target(summary), ylim=limits)
    return table


def _against_measured(axes: Axes, case: xr.Dataset, summary: dict[str, Any]) -> pd.DataFrame:
    table = _points(case, summary)
    measured = table["measured"]
    if has(case, "lower"):
        table = table.assign(lower=case["lower"], upper=case["upper"])
        axes.vlines(measured, table["lower"], table["upper"], "0.8", linewidth=0.5, label="bounds")
    for model in (LINEAR, best_interpolation(summary)):
        axes.plot(measured, table[model], ".", color=COLOURS[model], markersize=2, label=model)
    axes.axline((measured.mean(), measured.mean()), slope=1, **THEORY)
    axes.set(xlabel=f"measured {_target(summary)}", ylabel="predicted")
    return table


def _points(case: xr.Dataset, summary: dict[str, Any]) -> pd.DataFrame:
    predicted = {model: case["predicted"].sel(model=model) for model in summary["models"]}
    rows = pd.array(case["row"].values, dtype="Int64")
    return pd.DataFrame({"row": rows, "measured": case["measured"]} | predicted)


def _target(summary: dict[str, Any]) -> str:
    name = " ".join(summary["target"].split())
    name = f"column {name}" if name.isdigit() else name
    return literal(name if len(name) <= 30 else f"{name[:29]}…")
