"""Puts a style in force. It stands apart so that reading a config need not import seaborn."""

import matplotlib as mpl
import matplotlib.style
import seaborn as sns

from liplearn.plotting.style import Style


def apply_style(style: Style) -> None:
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
