import pandas as pd
import xarray as xr
from matplotlib.axes import Axes

from liplearn.plotting.curves import THEORY, draw_curve, draw_rate, mean_curve
from liplearn.plotting.panels import Drawing, case_panels, nothing_to_show
from liplearn.studies.datasets import each_case, has, label
from liplearn.theory.online import tent_error

ESTIMATES = ["mean", "low", "high"]


def online_errors(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    # The error on one tent map becomes exactly 0, which a logarithmic axis cannot show.
    cases = {name: case for name, case in each_case(results) if not has(case, "horizon_error")}
    if not cases:
        return nothing_to_show("Only tent maps were run.")
    return case_panels(cases, _draw, "step $n$", "one-step error")


def online_counterexample(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    def draw(axes: Axes, case: xr.Dataset) -> pd.DataFrame:
        names = {
            "horizon_error": "at step $n$, for $f_n$",
            "time_average": "average up to step $n$",
        }
        curves = [mean_curve(case[name], quantity=name) for name in names]
        for curve, legend in zip(curves, names.values(), strict=True):
            draw_curve(axes, curve, x="horizon", label=legend)
        if label(case, "lipschitz_factor") == 1:
            axes.axhline(tent_error(label(case, "noisy_state")), label="predicted limit", **THEORY)
        return pd.concat(curves)

    cases = {name: case for name, case in each_case(results) if has(case, "horizon_error")}
    if not cases:
        return nothing_to_show("No tent map was run.")
    return case_panels(cases, draw, "step $n$", "mean error")


def _draw(axes: Axes, case: xr.Dataset) -> pd.DataFrame:
    curves = []
    for moment in case["moment"].values:
        curve = mean_curve(case["error_moment"].sel(moment=moment), quantity=f"moment {moment}")
        curve[ESTIMATES] **= 1 / moment
        curves.append(curve)
    curves.append(mean_curve(case["width"], quantity="width"))
    if has(case, "lacki_error"):
        curves.append(mean_curve(case["lacki_error"], quantity="LACKI"))
    for number, curve in enumerate(curves):
        draw_curve(axes, curve, color=f"C{number}", label=curve["quantity"][0])
    if label(case, "regular_sampling") and label(case, "role") != "control":
        draw_rate(axes, curves[0], label(case, "exponent"), label="predicted rate")
    axes.tick_params(which="minor", labelleft=False)
    return pd.concat(curves)
