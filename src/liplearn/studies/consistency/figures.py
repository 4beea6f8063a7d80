from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from scipy.stats import binomtest

from liplearn.analysis.regression import recorded
from liplearn.plotting.curves import draw_curve, mean_curve
from liplearn.plotting.panels import Drawing, nothing_to_show, panels, shared_legend
from liplearn.studies.datasets import each_case, has, label

THRESHOLDS = [0.2, 0.08]
GROUPS = {"design": "Designs", "noise": "Noise", "metric": "Metrics and $L$", "control": "Controls"}


def consistency_line(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    if (example := _example(results, d=1)) is None:
        return nothing_to_show("No case has an example at d = 1.")
    figure, row = panels(1, example.sizes["shown"], aspect=1, sharey=True)
    x = example["point_x"][:, 0]
    for axes, size in zip(row, example["shown"].values, strict=True):
        at, samples = example.sel(shown=size), example.isel(sample=slice(size), axis=0)
        dots = {"s": 60 / size**0.6, "color": "0.45", "linewidth": 0, "rasterized": True}
        axes.scatter(samples["sample_x"], samples["sample_y"], **dots)
        axes.fill_between(x, at["lower"], at["upper"], alpha=0.3, linewidth=0, label="bounds")
        axes.plot(x, at["prediction"], color="C0", label=r"prediction $\hat f_n$")
        axes.plot(x, example["truth"], label="target $f$", color="C3", linestyle="--")
        axes.set(title=f"$n$ = {size}", xlabel="$x$")
    shared_legend(figure)
    return Drawing(figure, _table(example))


def consistency_plane(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    if (example := _example(results, d=2)) is None:
        return nothing_to_show("No case has an example at d = 2.")
    sizes, side = example["shown"].values, round(example.sizes["point"] ** 0.5)
    figure, grid = panels(2, len(sizes) + 1, aspect=0.95, sharex=True, sharey=True)
    top, bottom = grid[: len(sizes) + 1], grid[len(sizes) + 1 :]
    widths = example["upper"] - example["lower"]
    rows = [
        (top, [example["truth"], *example["prediction"]], "viridis", "value"),
        (bottom[1:], list(widths), "rocket_r", "width of the bounds"),
    ]
    for row, fields, colours, meaning in rows:
        limits = min(0, np.min(fields)), np.max(fields)
        for axes, field in zip(row, fields, strict=True):
            pixels = field.values.reshape(side, side).T
            image = axes.imshow(pixels, colours, origin="lower", extent=(0, 1, 0, 1), clim=limits)
        figure.colorbar(image, ax=row, label=meaning, shrink=0.85)
    for axes, title in zip(
        top, ["target $f$", *(rf"$\hat f_n$, $n$ = {n}" for n in sizes)], strict=True
    ):
        axes.set(title=title)
    shown = example.isel(sample=slice(sizes[1]))
    x1, x2 = shown["sample_x"].T
    bottom[0].scatter(x1, x2, c=shown["sample_y"], s=5, cmap="viridis", linewidth=0)
    bottom[0].set(title=f"first {sizes[1]} samples", aspect=1, xlabel="$x_1$", ylabel="$x_2$")
    return Drawing(figure, _table(example))


def consistency_probability(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    groups = _groups(results)
    figure, grid = panels(2, len(groups), aspect=min(1, len(groups) / 3), sharex=True, sharey=True)
    cells = [(epsilon, title) for epsilon in THRESHOLDS for title in groups]
    tables = []
    for axes, (epsilon, title) in zip(grid, cells, strict=True):
        for short, name in groups[title].items():
            table = _exceedance(results["sup_error"].sel(case=name), epsilon).assign(case=name)
            axes.semilogx(table["n"], table["probability"], label=short)
            axes.fill_between(table["n"], table["low"], table["high"], alpha=0.15, linewidth=0)
            tables.append(table)
        axes.set(xlabel="$n$", ylabel=rf"$P(\|\hat f_n - f\|_\infty > {epsilon})$")
        axes.label_outer()
    for axes, title in zip(grid, groups, strict=False):
        axes.set(title=title)
        place: Any = "center right" if title == GROUPS["control"] else "upper right"
        axes.legend(fontsize="x-small", handlelength=1, labelspacing=0.2, loc=place)
    return Drawing(figure, pd.concat(tables))


def consistency_errors(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    groups = _groups(results)
    figure, row = panels(1, len(groups), aspect=len(groups) / 3 + 0.1, sharex=True, sharey=True)
    tables = []
    for axes, (title, names) in zip(row, groups.items(), strict=True):
        for short, name in names.items():
            tables.append(mean_curve(results["sup_error"].sel(case=name), case=name))
            draw_curve(axes, tables[-1], label=short)
        axes.set(title=title, xlabel="$n$")
        axes.legend(fontsize="x-small", handlelength=1, labelspacing=0.2, loc="lower left")
    row[0].set(ylabel=r"mean $\|\hat f_n - f\|_\infty$")
    return Drawing(figure, pd.concat(tables))


def _groups(results: xr.Dataset) -> dict[str, dict[str, str]]:
    """Each panel's title, and the names of its cases by their labels."""
    groups: dict[str, dict[str, str]] = {}
    for name, _ in each_case(results):
        first, _, rest = name.partition("-")
        title, short = (GROUPS[first], rest) if first in GROUPS and rest else ("Others", name)
        groups.setdefault(title, {})[short] = name
    return groups


def _exceedance(errors: xr.DataArray, epsilon: float) -> pd.DataFrame:
    """How often the error exceeds epsilon, with 95% Wilson intervals."""
    errors = recorded(errors)
    counts = (errors > epsilon).sum("replicate").values
    intervals = [binomtest(count, len(errors)).proportion_ci(method="wilson") for count in counts]
    columns = {"epsilon": epsilon, "n": errors["n"], "probability": counts / len(errors)}
    return pd.DataFrame(columns).join(pd.DataFrame(intervals, columns=["low", "high"]))


def _example(results: xr.Dataset, d: int) -> xr.Dataset | None:
    for _, case in each_case(results):
        if label(case, "d") == d and has(case, "truth"):
            case = case.isel(axis=slice(d)).reset_coords(drop=True)
            return case.assign(prediction=(case["lower"] + case["upper"]) / 2)
    return None


def _table(example: xr.Dataset) -> pd.DataFrame:
    coordinates = {
        f"x{axis + 1}": example["point_x"].sel(axis=axis, drop=True)
        for axis in example["axis"].values
    }
    columns = example.assign(coordinates)[[*coordinates, "truth", "lower", "prediction", "upper"]]
    return (
        columns.to_dataframe(["shown", "point"]).reset_index("shown").rename(columns={"shown": "n"})
    )
