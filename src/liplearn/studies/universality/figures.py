from collections.abc import Iterable
from typing import Any

import pandas as pd
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from liplearn.plotting.curves import THEORY, draw_curve, draw_rate, mean_curve
from liplearn.plotting.panels import Drawing, case_panels, nothing_to_show, panels, shared_legend
from liplearn.problems.processes import Step
from liplearn.studies.datasets import has, label
from liplearn.studies.universality.reading import (
    bounds_of,
    cases_with,
    exponent_of,
    floor_cases,
    is_short,
    parts_along,
    power_runs,
    runs,
    step_floors,
)

EXCESS = "population excess"
FLOOR: dict[str, Any] = THEORY | {"label": f"${Step.FLOOR:.5g} / L$", "zorder": 3}
STYLES: dict[str, dict[str, Any]] = {
    "paper": {"label": "network, paper's schedule", "color": "C0", "marker": "o"},
    "power": {"label": "network, power schedule", "color": "C1", "marker": "o"},
    "fixed": {"label": "network, fixed $L$", "color": "C3", "marker": "o"},
    "oracle": {"label": "oracle, paper's schedule", "color": "C4"},
    "oracle_power": {"label": "oracle, power schedule", "color": "C8"},
    "oracle_fixed": {"label": "oracle, fixed $L$", "color": "C6"},
    "unbounded": {"label": "network, no bound", "color": "C2", "marker": "o"},
    "spectral": {"label": "spectral network", "color": "C9", "marker": "o"},
    "neighbours": {"label": "nearest neighbours", "color": "C5", "linestyle": ":"},
    "linear": {"label": "linear", "color": "C7", "linestyle": ":"},
    "best_fixed": THEORY | {"label": "best function under the fixed $L$"},
}
SCORES = {"population": "population", "regret": "prequential", "optimism": "in-sample"}
PARTS = {
    "floor": {"label": "floor of the bound", "color": "C7"},
    "architecture": {"label": "architecture", "color": "C1"},
    "training": {"label": "training", "color": "C2"},
    "sample": {"label": "finite sample", "color": "C4"},
    "total": {"label": "the network's excess", "color": "C0"},
}
AXES = {"bound": "$L$", "size": "$T$", "width": "width"}
SAMPLINGS = {
    "independent": "independent windows",
    "consecutive": "consecutive windows",
    "blocks": "$n$ blocks of length $n$ (control)",
}


def universality_excess(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    of_schedules = power_runs(results, "oracle_power")
    cases = {
        name: case
        for name, case in _full_windows(results).items()
        if name not in of_schedules or runs(case, *STYLES.keys() - {"power", "oracle_power"})
    }
    if not cases:
        return nothing_to_show("No case makes forecasts that are not in another figure.")

    def draw(axes: Axes, case: xr.Dataset) -> pd.DataFrame:
        tables = []
        for forecaster, run in runs(case, *STYLES).items():
            if forecaster != "best_fixed" or run["population"].any():
                tables.append(mean_curve(run["population"], forecaster=forecaster))
                draw_curve(axes, tables[-1], **STYLES[forecaster])
        return pd.concat(tables)

    return case_panels(cases, draw, "$T$", EXCESS, legend_columns=3, sharey=True)


def universality_losses(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    # The first case of each process, so that the figure fits a page.
    first: dict[str, tuple[str, xr.Dataset]] = {}
    for name, case in _full_windows(results).items():
        if runs(case, "paper"):
            first.setdefault(label(case, "process"), (name, case))
    if not first:
        return nothing_to_show("No case has a network under the paper's schedule.")

    def draw(axes: Axes, case: xr.Dataset) -> pd.DataFrame:
        run, optimum = runs(case, "paper", "optimum").values()
        run["optimism"] = run["in_sample"] - optimum["in_sample"]
        tables = [mean_curve(run[score], score=words) for score, words in SCORES.items()]
        for table in tables:
            draw_curve(axes, table, label=table["score"][0], marker="o")
        return pd.concat(tables)

    drawing = case_panels(dict(first.values()), draw, "$T$", "excess", aspect=0.9, sharey=True)
    _allow_negatives(drawing.figure.axes[0], [drawing.table], linear_below=1e-4)
    return drawing


def universality_floor(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    cases = floor_cases(results)
    if not cases:
        return nothing_to_show("No case has the paper's schedule on step, under squared loss.")
    figure, grid = panels(len(cases), 2, aspect=0.7)
    tables = []
    for row, (name, case) in enumerate(cases.items()):
        floors = step_floors(runs(case, "best_in_class")["best_in_class"])
        for axes, (score, floor) in zip(grid[2 * row :], floors.items(), strict=False):
            for forecaster, run in runs(case, "paper", "oracle").items():
                table = mean_curve(run[score], case=name, forecaster=forecaster, of=SCORES[score])
                tables.append(table.assign(floor=floor.sel(n=table["n"].values).values))
                draw_curve(axes, table, **STYLES[forecaster])
            axes.plot(floor["n"], floor, **THEORY, label="predicted floor")
            axes.set(title=name, xlabel="$T$", ylabel=f"{SCORES[score]} excess", yscale="linear")
    return _finish(figure, tables, legend_columns=3)


def universality_schedules(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    exact, networks = power_runs(results, "oracle_power"), power_runs(results, "power")
    if not exact:
        return nothing_to_show("No case has the oracle under a power schedule on step.")
    figure, (left, right) = panels(1, 2, aspect=0.95, sharey=True)
    tables = []

    def draw(name: str, run: xr.Dataset, **style: Any) -> None:
        table = mean_curve(run["population"], case=name, forecaster=label(run, "forecaster"))
        tables.append(table.assign(lipschitz=bounds_of(run).values))
        draw_curve(right, table, **style)

    for name, case in list(floor_cases(results).items())[:1]:
        for run in runs(case, "oracle").values():
            draw(name, run, label="paper's schedule", color="0.5")
    for number, (name, run) in enumerate(exact.items()):
        draw(name, run, label=f"$L = T^{{{exponent_of(run):.2g}}}$", color=f"C{number}")
        if name in networks:
            draw(name, networks[name], color=f"C{number}", marker="o", linestyle=":")
    if exact.keys() & networks.keys():
        right.plot([], [], "o:", color="0.25", label="network")
    right.set(xlabel="$T$")

    points = pd.concat(tables).query("forecaster != 'power'").sort_values("lipschitz")
    sizes = sorted(set(points["n"]))[::-3][::-1]
    for number, size in enumerate(sizes):
        shade, marker = str(0.65 * (1 - (number + 1) / len(sizes))), "s^vD"[number % 4]
        at_size = points[points["n"] == size]
        draw_curve(left, at_size, "lipschitz", color=shade, marker=marker, label=f"$T$ = {size:,}")
    shown = points[Step.FLOOR / points["lipschitz"] > points["mean"].min() / 3]["lipschitz"]
    left.plot(shown, Step.FLOOR / shown, **FLOOR)
    left.set(xlabel="$L$", ylabel=EXCESS)
    return _finish(figure, tables, legend_columns=4)


def universality_parts(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    cases = cases_with(results, "parts")
    if not cases:
        return nothing_to_show("No case splits the excess risk into its parts.")
    figure, grid = panels(len(cases), len(AXES), aspect=1.25, sharey=True)
    tables = []
    for row, (name, case) in enumerate(cases.items()):
        for axes, (axis, words) in zip(grid[len(AXES) * row :], AXES.items(), strict=False):
            parts = parts_along(case, axis)
            for part, style in PARTS.items():
                values = parts.sum("part") if part == "total" else parts.sel(part=part)
                tables.append(mean_curve(values, case=name, axis=axis, part=part))
                draw_curve(axes, tables[-1], "along", marker="o", **style)
            along = parts["along"].values
            if label(case, "process") == "step":
                axes.plot(along, Step.FLOOR / parts["bound"], **FLOOR)
            held = (key for key in AXES if key != axis)
            title = ", ".join(f"{AXES[key]} = {parts[key].values[0]:,.0f}" for key in held)
            axes.set(title=title, xlabel=words)
            if axis != "size":
                _tick_each(axes, along)
        grid[len(AXES) * row].set(ylabel=f"{name}: part of the excess")
    _allow_negatives(grid[0], tables, linear_below=1e-4)
    return _finish(figure, tables, legend_columns=3)


def universality_window(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    tables = [
        mean_curve(
            run["population"], case=name, process=label(case, "process"), loss=label(case, "loss")
        ).assign(
            window=label(case, "window"),
            floor=float(case["window_floor"].mean()) if has(case, "window_floor") else None,
        )
        for name, case in cases_with(results, "population").items()
        if is_short(case)
        for run in runs(case, "paper").values()
    ]
    if not tables:
        return nothing_to_show("No case has a window shorter than its process's memory.")
    groups = pd.concat(tables).sort_values("window").groupby(["process", "loss"])
    figure, grid = panels(len(groups))
    for axes, ((process, loss), table) in zip(grid, groups, strict=True):
        for size in sorted(set(table["n"]))[::-3][::-1]:
            draw_curve(
                axes, table[table["n"] == size], "window", marker="o", label=f"$T$ = {size:,}"
            )
        axes.plot(
            table["window"], table["floor"], **THEORY, label="best of the window", scaley=False
        )
        axes.set(title=f"{process}, {loss} loss", xlabel="window", ylabel=EXCESS)
        axes.set_ylim(table["mean"].min() / 5, table["mean"].max() * 2)
        _tick_each(axes, table["window"].unique())
    return _finish(figure, tables, legend_columns=2)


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
        _tick_each(axes, results["block"].values)
    return _finish(figure, tables, legend_columns=3)


def _full_windows(results: xr.Dataset) -> dict[str, xr.Dataset]:
    cases = cases_with(results, "population")
    return {name: case for name, case in cases.items() if not is_short(case)}


def _tick_each(axes: Axes, values: Iterable[float]) -> None:
    axes.set_xticks(list(values), [f"{value:.0f}" for value in values])
    axes.set_xticks([], minor=True)


def _allow_negatives(axes: Axes, curves: list[pd.DataFrame], linear_below: float) -> None:
    shown = pd.concat(curves)
    axes.set_yscale("symlog", linthresh=linear_below, linscale=0.8)
    axes.set_ylim(1.5 * min(shown["low"].min(), -linear_below / 3), 1.5 * shown["high"].max())


def _finish(figure: Figure, tables: list[pd.DataFrame], legend_columns: int) -> Drawing:
    shared_legend(figure, legend_columns)
    return Drawing(figure, pd.concat(tables))
