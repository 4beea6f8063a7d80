from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator

from liplearn.analysis.regression import recorded
from liplearn.plotting.curves import THEORY, draw_curve, mean_curve
from liplearn.plotting.panels import Drawing, nothing_to_show, panels, shared_legend
from liplearn.studies.datasets import label
from liplearn.studies.safety.claims import cases_of, is_refuted, predicted_floor, runs_of
from liplearn.studies.safety.settings import PERIOD

BASELINES = {"true_model": "true model", "prediction": "no bounds"}
COLOURS = ["C0", "C2", "C3", "C1", "C4", "C5", "C9", "C7", "C8", "C6"]
LIMIT: dict[str, Any] = THEORY | {"label": "limit"}


def safety_tubes(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    cases = _finished(results)
    if not cases:
        return nothing_to_show("No case of the pendulum ran to its end.")
    name, case = next(iter(cases.items()))
    case = case[[key for key in case if str(key).startswith("example_")]].dropna("step", how="all")
    figure, (early, late) = panels(1, 2, aspect=0.75, sharey=True)
    _draw_tubes(early, case.isel(step=slice(PERIOD + 1)))
    _draw_tubes(late, case.isel(step=slice(-PERIOD - 1, None)))
    early.set(title=f"{name}, first period", ylabel=r"angle $\theta$ (rad)")
    late.set(title=f"{name}, last period")
    shared_legend(figure, 5)
    return Drawing(figure, case.reset_coords(drop=True).to_dataframe().reset_index())


def safety_learning(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    cases = _finished(results)
    if not cases:
        return nothing_to_show("No case of the pendulum ran to its end.")
    figure, (costs, widths, peaks) = panels(1, 3, aspect=1)
    tables: list[pd.DataFrame] = []
    for name, case in cases.items():
        for controller, run in runs_of(case).items():
            run = run.dropna("n", subset=["tracking_cost"])
            text = name if controller == "bounds" else f"{name}, {BASELINES[controller]}"
            style: dict[str, Any] = {"color": COLOURS[len(tables) % len(COLOURS)], "marker": "."}
            table = mean_curve(run["tracking_cost"], case=name, controller=controller)
            table["tube_width"] = run["tube_width"].median("replicate").values
            table["past_limit"] = (run["peak_angle"].max("replicate") - run["limit"]).values
            draw_curve(costs, table, label=text, **style)
            if controller != "prediction":
                widths.loglog(table["n"], table["tube_width"], **style)
            peaks.semilogx(table["n"], table["past_limit"], **style)
            tables.append(table)
    peaks.axhline(0, **LIMIT)
    peaks.set_yscale("symlog", linthresh=1e-3, linscale=0.7)
    peaks.margins(y=0.1)
    widths.tick_params(which="minor", labelleft=False)
    widths.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    widths.yaxis.set_major_formatter("{x:g}")
    costs.set(title="Mean cost", ylabel=r"$(\theta - r)^2$ (rad$^2$)")
    widths.set(title="Median ten-step tube", ylabel="width (rad)")
    peaks.set(title="Largest angle of any trial", ylabel=r"$|\theta|$ − limit (rad)")
    sizes = pd.concat(tables)["n"].unique()
    for axes in figure.axes:
        axes.set(xlabel="samples $n$")
        axes.set_xticks(np.sort(sizes)[:: 1 + len(sizes) // 6], minor=False)
        axes.set_xticks([], minor=True)
        axes.xaxis.set_major_formatter("{x:g}")
    shared_legend(figure)
    return Drawing(figure, pd.concat(tables))


def safety_floor(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    cases = cases_of(results, "floor")
    if not cases:
        return nothing_to_show("No case of the floor was run.")
    figure, (axes,) = panels()
    tables = []
    for name, case in cases.items():
        tables.append(mean_curve(recorded(case["sup_error"]) / predicted_floor(case), case=name))
        draw_curve(axes, tables[-1], label=name + " (control)" * (label(case, "role") == "control"))
    axes.axhline(1, label="predicted", **THEORY)
    axes.set(yscale="linear", xlabel="$n$", ylabel=r"mean sup error over $L^* \sigma / 2$")
    axes.set_ylim(bottom=0)
    shared_legend(figure, 2)
    return Drawing(figure, pd.concat(tables))


def _finished(results: xr.Dataset) -> dict[str, xr.Dataset]:
    cases = cases_of(results, "pendulum").items()
    return {name: case for name, case in cases if not is_refuted(runs_of(case)["bounds"]).any()}


def _draw_tubes(axes: Axes, case: xr.Dataset) -> None:
    """End to end, each with the path that its plan would truly take."""
    ahead = case["ahead"].values
    for step in case["step"].values[: -1 : ahead[-1]]:
        lower, upper, future = (
            case[f"example_{part}"].sel(step=step) for part in ["lower", "upper", "future"]
        )
        axes.fill_between(step + ahead, lower, upper, color="C0", alpha=0.3, lw=0, label="tube")
        axes.plot(step + ahead, future, color="0.1", linewidth=0.5, label="under that plan")
    axes.plot(case["step"], case["example_angle"], color="C0", label="closed loop")
    axes.plot(case["step"], case["example_reference"], ":", color="0.5", label="reference $r$")
    axes.set(xlabel="step $n$")
    for side in [-1, 1]:
        axes.axhline(side * label(case, "limit"), **LIMIT)
