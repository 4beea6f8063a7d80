"""An assessment as plain values for JSON, and those values as text."""

import math
from collections.abc import Iterator
from typing import Any

from liplearn.fitting.assessment import Assessment, is_curve
from liplearn.fitting.task import FitTask

SHOWN_ROWS = 10


def summarise(assessment: Assessment, task: FitTask) -> dict[str, Any]:
    """What is infinite or does not apply is None. `rmse` is the chosen model's."""
    table, interval, bounds = assessment.table, assessment.interval, assessment.bounds
    return {
        "target": table.target,
        "features": list(table.features),
        "rows": table.rows_read,
        "rows_used": len(table.y),
        "rows_held_out": len(assessment.held_out),
        "split": "time" if assessment.is_ordered else "random",
        "model": assessment.chosen,
        "rmse": _finite(assessment.scores[assessment.chosen].rmse),
        "seen_rmse": assessment.seen_rmse,
        "remote_rmse": _finite(assessment.remote_rmse),
        "models": {
            name: {
                "rmse": _finite(score.rmse),
                "lags": score.lags,
                "one_step_rmse": _finite(score.one_step_rmse),
                "validation_rmse": _finite(score.validation_rmse),
            }
            for name, score in assessment.scores.items()
        },
        "interval": interval
        and {
            "drifts": interval.drifts,
            "nominal": None if interval.drifts else task.coverage,
            "coverage": interval.coverage,
            "width": _finite(interval.width),
            "seen_width": _finite(interval.seen_width),
        },
        "bounds": bounds
        and {
            "width": bounds.width,
            "violations": len(bounds.violating_rows),
            "violating_rows": bounds.violating_rows,
        },
        "refutation": assessment.refutation,
        "notes": [*table.notes, *_limits(assessment)],
    }


def as_text(summary: dict[str, Any]) -> str:
    is_dynamic = summary["interval"] is None
    sources = ["its own past"] * is_dynamic + [repr(name) for name in summary["features"]]
    lines = [
        f"Predicting {summary['target']!r} from {', '.join(sources)}.",
        f"{summary['rows']:,} rows read, {summary['rows_used']:,} used, "
        f"{summary['rows_held_out']:,} held out.",
        *summary["notes"],
        "",
        *(_series_lines(summary) if is_dynamic else _table_lines(summary)),
    ]
    if bounds := summary["bounds"]:
        rows = f" Rows: {bounds['violating_rows'][:SHOWN_ROWS]}" if bounds["violations"] else ""
        lines.append(
            f"Bounds, valid if the constants are true: mean width {bounds['width']:.4g}, "
            f"violated by {bounds['violations']:,} held-out rows.{rows}"
        )
    if summary["refutation"]:
        lines.append(summary["refutation"])
    return "\n".join(lines)


def _limits(assessment: Assessment) -> Iterator[str]:
    """Where the printed errors hold."""
    table, interval = assessment.table, assessment.interval
    if assessment.remote_rmse == math.inf:
        yield "The rows lie in a few clusters. The errors hold within those, and nowhere between."
    if not interval or table.clock is None:
        return
    if assessment.is_ordered:
        yield (
            f"The latest rows by {table.clock!r} are held out. If it is a setting and no clock, "
            "set the option shuffle."
        )
    else:
        cause = "the only input" if is_curve(table) else "shuffled"
        yield f"The clock {table.clock!r} is {cause}, so the errors hold for no later time."


def _table_lines(summary: dict[str, Any]) -> Iterator[str]:
    rows = "on later rows" if summary["split"] == "time" else "at new inputs"
    yield _line(f"RMSE {rows}", "validation", "held out")
    for name, score in summary["models"].items():
        yield _line(name, score["validation_rmse"] or "-", score["rmse"])
    yield ""
    yield f"Chosen by validation: {summary['model']}."
    if summary["seen_rmse"] is not None:
        yield f"At a setting that was replicated, its RMSE is {summary['seen_rmse']:.4g}."
    if summary["remote_rmse"] is not None:
        yield (
            "The rows lie on levels or in clusters, and these errors hold only near them. "
            "Elsewhere in the inputs' ranges, expect wider intervals, and an RMSE of about "
            f"{summary['remote_rmse']:.2g}."
        )
    yield from _interval_lines(summary["interval"])


def _interval_lines(interval: dict[str, Any]) -> Iterator[str]:
    if interval["drifts"]:
        yield "The errors drift from one stretch of time to the next, so no coverage is promised."
        return
    nominal = f"{100 * interval['nominal']:g}%"
    if interval["width"] is None:
        yield f"Too few distinct inputs to calibrate a {nominal} interval at new ones."
    else:
        yield (
            f"Calibrated {nominal} interval: +/- {interval['width'] / 2:.4g}, "
            f"which covers {interval['coverage']:.1%} of the held-out rows."
        )
    if interval["seen_width"] is not None:
        yield f"{nominal} interval at a replicated setting: +/- {interval['seen_width'] / 2:.4g}."


def _series_lines(summary: dict[str, Any]) -> list[str]:
    keys = "lags", "validation_rmse", "rmse", "one_step_rmse"
    return [
        _line("RMSE of each model", "lags", "validation run", "held-out run", "one step"),
        *(_line(name, *map(score.get, keys)) for name, score in summary["models"].items()),
        "",
        f"Chosen by its free run on the validation rows: {summary['model']}.",
    ]


def _line(name: str, *cells: str | float | None) -> str:
    texts = [cell if isinstance(cell, str) else _number(cell) for cell in cells]
    return f"{name:<22}" + "".join(f"{text:>15}" for text in texts)


def _number(value: float | None) -> str:
    return "diverged" if value is None else f"{value:.4g}"


def _finite(value: float | None) -> float | None:
    return value if value is not None and math.isfinite(value) else None
