import pandas as pd
import xarray as xr

from liplearn.plotting.curves import THEORY, draw_curve, mean_curve
from liplearn.plotting.panels import Drawing, nothing_to_show, panels, shared_legend, wrapped_panels
from liplearn.studies.convergence import floor_of
from liplearn.studies.datasets import each_case, label
from liplearn.studies.lacki.claims import constant_gap

SHOWN_SIZES = 3


def lacki_convergence(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    figure, (gaps, errors) = panels(1, 2, aspect=0.85)
    tables = []
    for number, (name, case) in enumerate(each_case(results)):
        is_control, colour = label(case, "role") == "control", f"C{number}"
        text = f"{name} (control)" if is_control else name
        tables.append(mean_curve(constant_gap(case), case=name, quantity="gap of the constant"))
        draw_curve(gaps, tables[-1], color=colour, label=text)
        tables.append(mean_curve(case["sup_error"], case=name, quantity="sup error"))
        draw_curve(errors, tables[-1], color=colour)
        if level := floor_of(case, "sup_error"):
            errors.axhline(level, label="predicted floor", **THEORY)
        elif not is_control:
            known = mean_curve(case["sup_error_known"], case=name, quantity="sup error with L*")
            errors.plot(known["n"], known["mean"], ":", color=colour)
            tables.append(known)
    errors.plot([], [], ":", color="0.25", label="with $L^*$ known")
    gaps.set(title="Lemma 14", xlabel="$n$", ylabel="mean $|L^* - L(n)|$")
    errors.set(title="Theorem 15", xlabel="$n$", ylabel=r"mean $\|\hat f_n - f\|_\infty$")
    shared_legend(figure)
    return Drawing(figure, pd.concat(tables))


def lacki_coverage(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    cases = {name: case for name, case in each_case(results) if label(case, "role") != "control"}
    if not cases:
        return nothing_to_show("Every case is a control.")
    figure, row = wrapped_panels(len(cases), r"$\kappa$", "covered (%)", 4, aspect=0.9, sharey=True)
    sizes = [n for n in results["n"].values if str(n).strip("0") == "1"]
    sizes = sizes[:: max(1, (len(sizes) - 1) // (SHOWN_SIZES - 1))]
    tables = []
    for axes, (name, case) in zip(row, cases.items(), strict=True):
        for size in (size for size in sizes if size <= label(case, "max_n")):
            curve = mean_curve(100 * (1 - case["missed"].sel(n=size)), case=name, n=size)
            excess = curve["kappa"] - 1
            axes.plot(excess, curve["mean"], ".-", label=f"$n = 10^{len(str(size)) - 1}$")
            axes.fill_between(excess, curve["low"], curve["high"], alpha=0.25, linewidth=0)
            tables.append(curve)
        axes.set_xscale("symlog", linthresh=0.02, linscale=0.5)
        axes.set_xticks([0, 0.1, 1], ["1", "1.1", "2"])
        axes.set(title=name, xlim=(-0.005, None))
    shared_legend(figure)
    return Drawing(figure, pd.concat(tables))
