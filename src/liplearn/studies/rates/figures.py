from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
import seaborn as sns
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator

from liplearn.analysis.regression import slope
from liplearn.plotting.curves import THEORY, draw_curve, draw_exponents, draw_rate, mean_curve
from liplearn.plotting.panels import Drawing, panels, shared_legend, wrapped_panels
from liplearn.studies.convergence import floor_of
from liplearn.studies.datasets import each_case, label
from liplearn.studies.rates.claims import judged_errors
from liplearn.studies.rates.law_figures import rates_distributions as rates_distributions
from liplearn.studies.rates.law_figures import rates_laws as rates_laws

OTHER_COLOURS = ["C4", "C5", "C9", "C7", "C6"]


def rates_curves(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    def curve(axes: Axes, name: str, case: xr.Dataset, style: dict[str, str]) -> pd.DataFrame:
        error = judged_errors(case)[0]
        table = mean_curve(case[error], case=name, error=error)
        draw_curve(axes, table, **style)
        if level := floor_of(case, error):
            axes.axhline(level, color="0.25", linestyle=":", linewidth=0.8, label="predicted floor")
        elif label(case, "role") != "control":
            draw_rate(axes, table, label(case, "exponent"), label="predicted rate")
        return table

    return _by_panel(results, curve, "mean sup error")


def rates_scaled(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    def curve(axes: Axes, name: str, case: xr.Dataset, style: dict[str, str]) -> pd.DataFrame:
        rate = (np.log(case["n"]) / case["n"]) ** label(case, "exponent")
        table = mean_curve(case[judged_errors(case)[0]] / rate, case=name)
        draw_curve(axes, table, **style)
        return table

    drawing = _by_panel(results, curve, r"mean error / $a_n$")
    for axes in drawing.figure.axes:  # a decade at least, so that flat looks flat
        low, high = axes.get_ylim()
        axes.set_ylim(min(low, 0.3), max(high, 3))
        axes.yaxis.set_major_locator(LogLocator(subs=[1, 3]))
        axes.yaxis.set_major_formatter("{x:g}")
        axes.tick_params(which="minor", labelleft=False)
    return drawing


def rates_exponents(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    figure, pair = panels(1, 2, aspect=0.85, sharex=True, sharey=True)
    for axes, claim in zip(pair, ["Theorem 7", "Corollary 8"], strict=True):
        draw_exponents(axes, claims[claims["claim"] == claim], "role")
        axes.set(title=claim, xlabel=r"predicted exponent $\alpha / (d + \eta\alpha)$")
        axes.label_outer()
    shared_legend(figure)
    return Drawing(figure, claims)


def rates_logarithm(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    table = pd.DataFrame(
        [
            (name, against, label(case, "exponent"), slope(case["sup_error"], logarithm).value)
            for name, case in each_case(results)
            for against, logarithm in [("log(log n / n)", True), ("log(1 / n)", False)]
            if label(case, "role") != "control"
        ],
        columns=["case", "fitted against", "predicted", "measured"],
    )
    figure, (axes,) = panels()
    offsets = table.assign(offset=table["measured"] - table["predicted"])
    sns.scatterplot(
        offsets, x="predicted", y="offset", hue="fitted against", style="fitted against", ax=axes
    )
    sns.move_legend(axes, "lower center", bbox_to_anchor=(0.5, 1), ncols=2)
    axes.axhline(0, **THEORY)
    axes.set(xlabel="predicted exponent", ylabel="measured − predicted")
    return Drawing(figure, table)


def _by_panel(
    results: xr.Dataset,
    curve: Callable[[Axes, str, xr.Dataset, dict[str, str]], pd.DataFrame],
    ylabel: str,
) -> Drawing:
    groups = dict(_groups(results))
    figure, grid = wrapped_panels(len(groups), "$n$", ylabel, aspect=0.85)
    tables = []
    for axes, (title, cases) in zip(grid, groups.items(), strict=True):
        tables += [curve(axes, name, results.sel(case=name), style) for name, style in cases]
        axes.set(title=title)
        if "$" not in title:
            handles, labels = axes.get_legend_handles_labels()
            own = [
                (h, text) for h, text in zip(handles, labels, strict=True) if text in dict(cases)
            ]
            low, high = axes.get_ylim()
            axes.set_ylim(bottom=low * (low / high) ** (len(own) / 6))  # room for the legend
            axes.legend(
                *zip(*own, strict=True), fontsize="x-small", labelspacing=0.2, handlelength=1
            )
    shared_legend(figure, columns=6, without=set(results["case"].values))
    return Drawing(figure, pd.concat(tables))


def _groups(results: xr.Dataset) -> Iterator[tuple[str, list[tuple[str, dict[str, str]]]]]:
    """A panel for each target, d and alpha of the grid, coloured by η; then the others."""
    labels = results["case"].to_dataframe(name="name")
    labels["family"] = labels["name"].str.extract(r"^((?:flat-|plane-)?d\d-alpha[\d.]+)-eta[\d.]+$")
    in_grid = labels["family"].notna() & labels["family"].duplicated(keep=False)
    etas = sorted(labels["eta"][in_grid].unique())
    for (target, d, alpha), group in labels[in_grid].groupby(["target", "d", "alpha"], sort=False):
        styles = [
            (name, {"color": f"C{etas.index(eta)}", "label": rf"$\eta = {eta:g}$"})
            for name, eta in group["eta"].items()
        ]
        yield rf"{target}, $d = {d}$, $\alpha = {alpha:g}$", styles
    for kind, group in labels[~in_grid].groupby(_kinds(labels), sort=False):
        for number, names in enumerate(np.array_split(group.index, -(-len(group) // 5))):
            colours = zip(names, OTHER_COLOURS, strict=False)
            styles = [(name, {"color": colour, "label": name}) for name, colour in colours]
            yield kind + f" ({number + 1})" * bool(number), styles


def _kinds(labels: pd.DataFrame) -> pd.Series:
    kinds = {
        "Controls": labels["role"] == "control",
        "Other constants": labels["lipschitz_factor"] != 2,
        "Other domains and norms": (labels["design"] != "uniform") | (labels["p"] < np.inf),
        "Planes": labels["target"] == "plane",
    }
    return pd.Series(np.select(list(kinds.values()), list(kinds), "Other targets"), labels.index)
