import pandas as pd
import xarray as xr
from matplotlib.axes import Axes

from liplearn.plotting.curves import draw_curve, draw_rate, mean_curve
from liplearn.plotting.panels import Drawing, case_panels
from liplearn.studies.datasets import each_case, has, label

ESTIMATES = ["mean", "low", "high"]


def online_errors(results: xr.Dataset, claims: pd.DataFrame) -> Drawing:
    return case_panels(dict(each_case(results)), _draw, "step $n$", "one-step error")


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
