"""Draws one figure in the configured style, and writes it with its numbers."""

from importlib import import_module
from pathlib import Path
from typing import Any

import matplotlib as mpl
import matplotlib.style
import seaborn as sns

from liplearn.files.atomic import replacing
from liplearn.files.results import read_results
from liplearn.pipeline.findings import read_claims
from liplearn.pipeline.style import Style

NO_DATES = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}


def run(
    inputs: list[Path], outputs: list[Path], module: str, name: str, style: dict[str, Any]
) -> None:
    _apply(Style.model_validate(style))
    results = [read_results(path) for path in inputs if path.suffix == ".nc"]
    claims = read_claims(path for path in inputs if path.suffix == ".json")
    figure, table = getattr(import_module(module), name)(*results, claims)
    for path in outputs:
        with replacing(path) as partial:
            if path.suffix == ".csv":
                table.to_csv(partial, index=False, float_format="%.6g")
            elif path.suffix in NO_DATES:
                figure.savefig(partial, metadata=NO_DATES[path.suffix])
            else:
                figure.savefig(partial)
        figure.set_layout_engine("none")  # laying out is slow, and once is enough


def _apply(style: Style) -> None:
    mpl.rcdefaults()  # a stray matplotlibrc must not change the figures
    small = 0.875 * style.font_size
    sizes = dict.fromkeys(["font.size", "axes.labelsize", "axes.titlesize"], style.font_size)
    sizes |= dict.fromkeys(["xtick.labelsize", "ytick.labelsize"], small)
    sizes |= dict.fromkeys(["legend.fontsize", "legend.title_fontsize"], small)
    looks = {
        "figure.figsize": (style.column_width, 0.8 * style.column_width),
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.linewidth": 0.6,
        "legend.frameon": False,
        "lines.linewidth": 1.1,
        "lines.markersize": 3.5,
        "savefig.dpi": 200,
        "svg.hashsalt": "liplearn",
        "pdf.fonttype": 42,  # journals refuse Type 3 fonts
        "ps.fonttype": 42,
    }
    sns.set_theme("paper", "ticks", style.palette, font="DejaVu Sans", rc=sizes | looks)
    matplotlib.style.use(style.files())
