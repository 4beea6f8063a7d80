"""The figure of `liplearn fit --plot`."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from liplearn.estimators.folds import thin
from liplearn.files.atomic import replacing
from liplearn.fitting.assessment import Assessment
from liplearn.fitting.least_constants import LeastConstants, least_constants
from liplearn.fitting.task import FitTask
from liplearn.plotting.panels import literal, panels
from liplearn.plotting.style import Style
from liplearn.plotting.theme import apply_style

MOST_POINTS = 2000


def draw_fit(assessment: Assessment, task: FitTask, path: Path) -> None:
    """A model with lags has no bounds, and so no panel for their constants."""
    apply_style(Style())
    if task.lags:
        figure, (axes,) = panels()
        figure.set_figwidth(2 * figure.get_figwidth())
        _free_run(axes, assessment)
    else:
        figure, (left, right) = panels(columns=2, aspect=1)
        _held_out(left, assessment)
        _constants(right, least_constants(assessment.table, task), task, assessment)
    for axes in figure.axes:
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=3, columnspacing=1)
    with replacing(path) as partial:
        figure.savefig(partial)


def _free_run(axes: Axes, assessment: Assessment) -> None:
    table, rows = assessment.table, assessment.held_out
    axes.plot(table.y[rows], color="0.6", label="measured")
    axes.plot(assessment.scores[assessment.chosen].predicted, label=assessment.chosen)
    axes.set(xlabel="held-out step", ylabel=literal(f"{table.target}"), title="Held-out free run")


def _held_out(axes: Axes, assessment: Assessment) -> None:
    shown, target = thin(np.arange(len(assessment.held_out)), MOST_POINTS), assessment.table.target
    measured = assessment.table.y[assessment.held_out][shown]
    predicted = assessment.scores[assessment.chosen].predicted[shown]
    if bounds := assessment.bounds:
        lower, upper = bounds.lower[shown], bounds.upper[shown]
        axes.vlines(measured, lower, upper, color="0.8", linewidth=0.5, label="bounds")
    axes.plot(measured, predicted, ".", markersize=2.5, label=assessment.chosen)
    axes.axline((measured[0], measured[0]), slope=1, color="0.2", linestyle="--", linewidth=0.7)
    axes.set(xlabel=literal(f"measured {target}"), ylabel="predicted", title="Held-out rows")


def _constants(axes: Axes, least: LeastConstants, task: FitTask, assessment: Assessment) -> None:
    lipschitz, noise_bound, rows = least
    axes.plot(noise_bound, lipschitz, label="least L")
    # In steps, since nothing was measured between two constants.
    axes.fill_betweenx(lipschitz, noise_bound, step="pre", alpha=0.15, lw=0, label="refuted")
    if task.lipschitz and task.noise_bound is not None:
        label = "yours, refuted" if assessment.refutation else "yours"
        axes.plot(task.noise_bound, task.lipschitz, "o", color="C3", clip_on=False, label=label)
    notes = ["A lower limit, not a value to use:", "the true L may be much larger."]
    notes += ["Input noise is allowed for."] * any(task.input_noise_bound)
    notes += [f"Outliers allowed: {task.outliers:,}."] * bool(task.outliers)
    notes += [f"From {rows:,} of the rows."] * (rows < len(assessment.table.y))
    axes.text(1, 0.98, "\n".join(notes), transform=axes.transAxes, ha="right", va="top", size=7)
    axes.set(xlabel="noise bound", ylabel="L, for Euclidean distance", yscale="log", xlim=0)
    headroom = max(lipschitz[-1] / lipschitz[0], 10) ** 0.35  # for the notes
    top = headroom * max(lipschitz[-1], task.lipschitz or 0)
    axes.set(title="Constants that the data allow", ylim=(lipschitz[0], top))
