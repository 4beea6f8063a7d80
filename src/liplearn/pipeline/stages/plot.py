"""Draws one figure in the configured style, and writes it with its numbers."""

from pathlib import Path
from pkgutil import resolve_name

import matplotlib as mpl
import matplotlib.style
import seaborn as sns

from liplearn.files.atomic import replacing
from liplearn.files.results import read_results
from liplearn.pipeline.findings import read_claims
from liplearn.pipeline.style import Style

NO_DATES = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}


def run(
    function: str,
    results: list[Path],
    findings: list[Path],
    style: Style,
    drawings: list[Path],
    table: Path,
) -> None:
    _apply(style)
    figure, numbers = resolve_name(function)(*map(read_results, results), read_claims(findings))
    for path in drawings:
        options = {"metadata": NO_DATES[path.suffix]} if path.suffix in NO_DATES else {}
        with replacing(path) as partial:
            figure.savefig(partial, **options)
        figure.set_layout_engine("none")  # laying out is slow, and once is enough
    with replacing(table) as partial:
        numbers.to_csv(partial, index=False, float_format="%.6g")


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
