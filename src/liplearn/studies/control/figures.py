from typing import Any

import pandas as pd
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm

from liplearn.analysis.regression import recorded
from liplearn.plotting.curves import THEORY, draw_curve, draw_rate, mean_curve
from liplearn.plotting.panels import Drawing, case_panels, nothing_to_show, panels
from liplearn.studies.datasets import each_case, has, label

STYLES: dict[str, dict[str, Any]] = {
    "interpolation": {"color": "C0", "label": "interpolation", "zorder": 1.4},
    "lacki": {"color": "C1", "label": "LACKI", "zorder": 1.3},
    "true_dynamics": {"color": "C2", "label": "true dynamics", "zorder": 1.2},
    "no_learning": {"color": "C4", "label": "no learning", "zorder": 1.1},
}
SHOWN_TIME_CONSTANTS = 15
SLOWEST_DECAY = 0.05
SHOWN_ERRORS = 1e-6, 1e6


def control_pendulum(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    case = next((case for _, case in each_case(results) if label(case, "is_figure_4")), None)
    if case is None:
        return nothing_to_show("The paper's pendulum was not run.")
    figure, (example, trials) = panels(1, 2, aspect=0.7)
    states = case["example_state"].sel(learner="interpolation", drop=True)
    for component, symbol in enumerate(["$q$", r"$\dot q$"]):
        example.plot(case["step"], states.sel(component=component), label=symbol)
    example.plot(case["step"], case["example_reference"].sel(component=[0, 1]), **THEORY)
    example.set(title="One run", xlabel="step $n$", ylabel="state")
    example.legend()

    errors = recorded(case["trial_error"])
    table = mean_curve(errors)
    each, *_ = trials.semilogy(errors["step"], errors.T, color="0.75", linewidth=0.3)
    each.set_label("each trial")
    trials.plot(table["step"], table["mean"], color="C0", label="mean")
    trials.set(title=f"{len(errors)} trials", xlabel="step $n$", ylabel=r"$\|\zeta_n\|_1$")
    trials.legend()
    angle, velocity = states.transpose("component", "step").values[:2]
    return Drawing(figure, table.assign(example_angle=angle, example_velocity=velocity))


def control_trajectories(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    def draw(axes: Axes, case: xr.Dataset) -> pd.DataFrame:
        last = SHOWN_TIME_CONSTANTS / max(1 - label(case, "contraction"), SLOWEST_DECAY)
        shown = case.sel(component=0, step=slice(round(last)))
        table = shown["example_state"].to_series().dropna().unstack("learner")
        for learner, style in STYLES.items():
            if learner in table:
                axes.plot(table[learner], **style)
        axes.plot(shown["step"], shown["example_reference"], **THEORY, label="reference")
        return table.assign(reference=shown["example_reference"]).reset_index()

    return case_panels(dict(each_case(results)), draw, "step $n$", "$x_1$")


def control_portraits(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    cases = {
        name: case
        for name, case in each_case(results)
        if has(case, "model_error") and label(case, "role") != "control"
    }
    if not cases:
        return nothing_to_show("No plant with two states was run.")
    scale = LogNorm(1e-2, 1e1, clip=True)

    def draw(axes: Axes, case: xr.Dataset) -> pd.DataFrame:
        x, y, errors = case["portrait_x"], case["portrait_y"], case["model_error"]
        axes.pcolormesh(x, y, errors, norm=scale, cmap="YlOrBr", rasterized=True)
        path = case["example_state"].sel(learner="interpolation", component=[0, 1]).values
        jumps = label(case, "regular_sampling") or label(case, "reference") == "uniform"
        line = "none" if jumps else "-"
        axes.plot(*path.T, marker=".", markersize=1, linestyle=line, linewidth=0.6, color="C0")
        axes.plot(*path[0], "o", color="C0", markeredgecolor="white", markersize=5, label="start")
        cells = case[["portrait_x", "portrait_y", "model_error"]]
        return cells.reset_coords(drop=True).to_dataframe()

    figure, table = case_panels(cases, draw, "$x_1$", "$x_2$", aspect=0.9)
    mesh = figure.axes[0].collections[0]
    figure.colorbar(mesh, ax=figure.axes, label=r"$\|f - \hat f\|_1$", extend="both", aspect=40)
    return Drawing(figure, table)


def control_tracking(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    return _errors(results, "tracking_error", r"mean $\|\zeta_n - \zeta_*\|_1$")


def control_prediction(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    learned = results.drop_sel(learner="true_dynamics", errors="ignore")
    return _errors(learned, "prediction_error", r"mean $\|f - \hat f_n\|_1$")


def _errors(results: xr.Dataset, name: str, ylabel: str) -> Drawing:
    def draw(axes: Axes, case: xr.Dataset) -> pd.DataFrame:
        errors = recorded(case[name])
        curves = {
            learner: mean_curve(errors.sel(learner=learner), learner=learner)
            for learner in STYLES
            if learner in errors["learner"]
        }
        table = pd.concat(curves.values())
        shown = table["mean"][table["mean"].between(*SHOWN_ERRORS)]
        low, high = (shown.min(), shown.max()) if len(shown) else SHOWN_ERRORS
        axes.set(yscale="log", ylim=(low / 3, high * 3))
        axes.tick_params(which="minor", labelleft=False)
        for learner, curve in curves.items():
            if curve["mean"].max() > 0:
                draw_curve(axes, curve, **STYLES[learner])
        if label(case, "regular_sampling"):
            draw_rate(
                axes, curves["interpolation"], label(case, "exponent"), label="predicted rate"
            )
        return table

    return case_panels(dict(each_case(results)), draw, "step $n$", ylabel)
