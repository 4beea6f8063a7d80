from typing import Any

import pandas as pd
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, ScalarFormatter

from liplearn.plotting.curves import THEORY, draw_curve, draw_rate, mean_curve
from liplearn.plotting.panels import Drawing, case_panels, nothing_to_show, panels, shared_legend
from liplearn.problems.processes import Step
from liplearn.studies.datasets import label
from liplearn.studies.universality.reading import cases_with, error_parts, floor_cases, runs

EXCESS = r"population risk $- \mathcal{V}^*$"
NETWORKS = ["paper", "power", "fixed", "unbounded"]
STYLES: dict[str, dict[str, Any]] = {
    "paper": {"label": "paper's schedule", "color": "C0", "marker": "o"},
    "power": {"label": "power schedule", "color": "C1"},
    "fixed": {"label": "fixed $L$ (control)", "color": "C3", "marker": "x"},
    "unbounded": {"label": "no bound", "color": "C2"},
    "spectral": {"label": "spectral layers", "color": "C9"},
    "oracle": {"label": "oracle", "color": "C4", "linestyle": "-."},
    "neighbours": {"label": "nearest neighbours", "color": "C5", "linestyle": ":"},
    "linear": {"label": "linear", "color": "C7", "linestyle": ":"},
}
SCORES = {"in_sample": "in-sample", "population": "population", "prequential": "prequential"}
SAMPLINGS = {
    "independent": "independent windows",
    "consecutive": "consecutive windows",
    "blocks": "$n$ blocks of length $n$ (control)",
}


def universality_excess(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    cases = cases_with(results, "population")
    if not cases:
        return nothing_to_show("No case makes forecasts.")

    def draw(axes: Axes, case: xr.Dataset) -> pd.DataFrame:
        tables = []
        for forecaster, run in runs(case, *STYLES).items():
            tables.append(mean_curve(run["population"], forecaster=forecaster))
            draw_curve(axes, tables[-1], **STYLES[forecaster])
        axes.set(xlabel="$T$")
        return pd.concat(tables)

    return case_panels(cases, draw, ylabel=EXCESS, aspect=0.85, legend_columns=4, sharey=True)


def universality_losses(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    # The first case of each process, so that the figure fits a page.
    cases: dict[str, tuple[str, xr.Dataset]] = {}
    for name, case in cases_with(results, "population").items():
        cases.setdefault(label(case, "process"), (name, case))
    if not cases:
        return nothing_to_show("No case makes forecasts.")
    figure, grid = panels(len(cases), 3, aspect=max(0.62, 1 / len(cases)), sharey=True)
    tables = []
    for row, (name, case) in enumerate(cases.values()):
        for axes, (score, title) in zip(grid[3 * row :], SCORES.items(), strict=False):
            for forecaster, run in runs(case, *NETWORKS, "optimum").items():
                tables.append(mean_curve(run[score], case=name, forecaster=forecaster, score=score))
                style = STYLES.get(forecaster, THEORY | {"label": "optimal forecast"})
                draw_curve(axes, tables[-1], **style)
            axes.set(title=title if row == 0 else "", xlabel="$T$" * (row == len(cases) - 1))
        grid[3 * row].set(ylabel=f"{name}\n" + r"loss $- \mathcal{V}^*$")
    _allow_negatives(grid[0], tables, linear_below=1e-3)
    return _finish(figure, tables, legend_columns=5)


def universality_floor(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    cases = floor_cases(results)
    if not cases:
        return nothing_to_show("No case has the step process under squared loss.")
    figure, grid = panels(len(cases), 2)
    tables = []
    for left, right, (name, case) in zip(grid[::2], grid[1::2], cases.items(), strict=True):
        for forecaster, run in runs(case, "paper", "power", "oracle").items():
            table = mean_curve(run["population"], case=name, curve=forecaster)
            table["lipschitz"] = run["lipschitz"].mean("replicate").values
            table["floor"] = Step.FLOOR / table["lipschitz"]
            draw_curve(left, table, "lipschitz", **STYLES[forecaster])
            tables.append(table)
        floor = pd.concat(tables).sort_values("lipschitz")
        formula = f"${Step.FLOOR:.5g} / L$"
        left.plot(floor["lipschitz"], floor["floor"], label=formula, **THEORY)
        left.set(title=name, xlabel="$L$", ylabel=EXCESS)
        left.xaxis.set_major_formatter(ScalarFormatter())
        left.xaxis.set_major_locator(LogLocator(base=2))
        left.legend()

        parts = [
            mean_curve(error, case=name, curve=part) for part, error in error_parts(case).items()
        ]
        for table, colour in zip(parts, ["C7", "C4", "C0"], strict=False):
            draw_curve(right, table, label=table["curve"][0], color=colour)
        right.set(title="paper's schedule", xlabel="$T$", ylabel="part of the excess")
        if parts:
            _allow_negatives(right, parts, linear_below=1e-4)
            right.legend()
        tables += parts
    return Drawing(figure, pd.concat(tables))


def universality_discrepancy(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    cases = cases_with(results, "wasserstein")
    if not cases:
        return nothing_to_show("No case measures mixing.")
    figure, grid = panels(1, 3, aspect=1.05, sharey=True)
    tables = []
    for axes, (sampling, title) in zip(grid, SAMPLINGS.items(), strict=True):
        for number, (name, case) in enumerate(cases.items()):
            table = mean_curve(case["wasserstein"].sel(sampling=sampling), case=name, of=sampling)
            draw_curve(axes, table, label=name, color=f"C{number}")
            if sampling != "blocks":
                draw_rate(axes, table, 1 / (label(case, "inputs") + 2), label="rate of Lemma 3")
            tables.append(table)
        axes.set(title=title, xlabel="$n$")
    grid[0].set(ylabel="mean $W_1$")
    return _finish(figure, tables, legend_columns=3)


def universality_blocking(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    cases = cases_with(results, "beta")
    if not cases:
        return nothing_to_show("No case has exact mixing coefficients.")
    figure, (left, right) = panels(1, 2)
    tables = []
    for number, (name, case) in enumerate(cases.items()):
        exact = case[["beta", "variation", "variation_bound", "tail_ratio"]].isel(replicate=0)
        table = exact.reset_coords(drop=True).to_dataframe().reset_index().assign(case=name)
        words, colour = f"{name} ({label(case, 'mixing')})", f"C{number}"
        left.loglog(table["block"], table["beta"], "o-", color=colour, label=words)
        right.loglog(table["block"], table["variation"], "o-", color=colour)
        right.plot(table["block"], table["variation_bound"], "--", color=colour)
        tables.append(table)
    right.plot([], [], label=r"Yu's bound $(\mu - 1)\,\beta(a + 1)$", **THEORY)
    left.set(xlabel="lag $a$", ylabel=r"$\beta(a)$")
    right.set(xlabel="block length $a$", ylabel="total variation")
    for axes in (left, right):
        axes.set_xticks(results["block"].values, results["block"].values)
        axes.set_xticks([], minor=True)
    return _finish(figure, tables, legend_columns=3)


def _allow_negatives(axes: Axes, curves: list[pd.DataFrame], linear_below: float) -> None:
    shown = pd.concat(curves)
    axes.set_yscale("symlog", linthresh=linear_below, linscale=0.6)
    axes.set_ylim(1.5 * min(shown["low"].min(), -linear_below / 3), 1.5 * shown["high"].max())


def _finish(figure: Figure, tables: list[pd.DataFrame], legend_columns: int) -> Drawing:
    shared_legend(figure, legend_columns)
    return Drawing(figure, pd.concat(tables))
