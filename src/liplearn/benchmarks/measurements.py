"""Accuracy and fitting time on public measurement files, from the folder `benchmarks.data`."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import ShuffleSplit

from liplearn.benchmarks import Benchmarks
from liplearn.benchmarks.timing import best_time
from liplearn.dynamics.series import Series, rmse
from liplearn.errors import FileError
from liplearn.estimators.tuned import TunedInterpolator
from liplearn.files.tables.table import Table, read_table
from liplearn.fitting.dynamic import STRUCTURES, as_series, best_lags

type Row = dict[str, Any]

SILVERBOX_ROWS = slice(40_650, 127_400)
SILVERBOX_START = 50
TANK_LAGS = (1, 2, 3, 4, 6, 8, 12)


def measure(settings: Benchmarks) -> Iterator[Row]:
    if settings.data is None:
        yield {"note": "skipped, since benchmarks.data names no folder"}
        return
    try:
        yield from _measure_files(settings.data)
    except ValueError as error:
        raise FileError(error) from None


def _measure_files(folder: Path) -> Iterator[Row]:
    yield from _table("power plant", read_table(folder / "Folds5x2_pp.xlsx", "EP"))
    yield from _table("airfoil", read_table(folder / "airfoil_self_noise.dat", "TARGET"))

    record = read_table(folder / "SNLS80mV.csv", "V2", ["V1"])
    X, y = record.X[SILVERBOX_ROWS], record.y[SILVERBOX_ROWS]
    fitted, held_out = Series(X, y, np.zeros(len(y), np.int64)).split(1 / 4)
    yield from _series("Silverbox", fitted, held_out, lags=[2], start=SILVERBOX_START)

    fitted, held_out = (
        as_series(read_table(folder / "dataBenchmark.csv", f"y{part}", [f"u{part}"]))
        for part in ("Est", "Val")
    )
    yield from _series("cascaded tanks", fitted, held_out, TANK_LAGS, start=max(TANK_LAGS))


def _table(name: str, table: Table) -> Iterator[Row]:
    boosting, tuned = HistGradientBoostingRegressor(random_state=0), TunedInterpolator()
    seconds, errors, covered = np.empty((2, 10)), np.empty((2, 10)), np.empty(10)
    splits = ShuffleSplit(10, test_size=0.1, random_state=0).split(table.X)
    for split, (fitted, held_out) in enumerate(splits):
        X, y = table.X[held_out], table.y[held_out]
        for at, model in enumerate([boosting, tuned]):
            seconds[at, split] = best_time(partial(model.fit, table.X[fitted], table.y[fitted]))[0]
            errors[at, split] = rmse(model.predict(X), y)
        low, high = tuned.predict_interval(X)
        covered[split] = np.mean((low <= y) & (y <= high))

    def row(model: str, at: int) -> Row:
        return {
            "data": name,
            "model": model,
            "rmse": errors[at].mean(),
            "fit_seconds": seconds[at].mean(),
        }

    yield row("gradient boosting", 0)
    slowest = (seconds[1] / seconds[0]).max()
    yield row("interpolation", 1) | {"worst_time_ratio": slowest, "coverage": covered.mean()}


def _series(
    name: str, fitted: Series, held_out: Series, lags: Sequence[int], start: int
) -> Iterator[Row]:
    """Each structure with its best lags. `chosen` marks the one that validation prefers."""
    rows: list[Row] = []
    for structure, template in STRUCTURES.items():
        model, validation = best_lags(template, lags, fitted)
        seconds, _ = best_time(partial(model.fit, fitted.X, fitted.y), repeats=1)
        simulated = model.simulate(held_out.X, held_out.y[:start])
        rows.append(
            {
                "data": name,
                "model": structure,
                "rmse": rmse(simulated[start:], held_out.y[start:]),
                "fit_seconds": seconds,
                "lags": model.lags,
                "validation_rmse": validation,
            }
        )
    best = min(rows, key=lambda row: row["validation_rmse"])
    for row in rows:
        yield row | {"chosen": row is best}
