"""Models of a table whose rows stand alone."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from sklearn.base import clone
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from liplearn.arrays import Floats, Integers
from liplearn.estimators.calibration import (
    conformal_radius,
    outgrow,
    root_mean_square,
)
from liplearn.estimators.folds import number_settings
from liplearn.estimators.tuned import STRUCTURES, TunedInterpolator, best_structure
from liplearn.files.tables.cells import list_rows
from liplearn.files.tables.table import Table
from liplearn.fitting.assessment import NEIGHBOURS, Assessment, Interval, Score, is_curve
from liplearn.fitting.bounds import find_refutation, held_out_bounds, input_noise
from liplearn.fitting.task import FitTask


def assess_table(
    table: Table, task: FitTask, seed: int, announce: Callable[[str], object]
) -> Assessment:
    """The fitted rows choose the model and calibrate it. The held-out rows only score it."""
    if not table.features:
        raise ValueError("no column of numbers is left to predict from. For a series, set lags")
    has_clock = table.clock is not None and not is_curve(table) and not task.shuffle
    is_ordered = task.time_series or has_clock
    settings = np.arange(len(table.y)) if is_ordered else number_settings(table.X.T)
    fitted, held_out = _split(settings, task.test_fraction, None if is_ordered else seed)
    input_noise(table, task)  # refused now, if at all, and not after the fits
    if task.outliers >= len(fitted):
        raise ValueError(
            f"{task.outliers:,} outliers leave none of the {len(fitted):,} fitted rows"
        )
    X, y, queries, measured = table.X[fitted], table.y[fitted], table.X[held_out], table.y[held_out]
    # A setting counts once, however often it was measured.
    weights = 1 / np.bincount(settings)[settings[held_out]]

    def score(predicted: Floats, validation_rmse: float | None = None) -> Score:
        rmse = root_mean_square(predicted - measured, weights)
        return Score(rmse, predicted, validation_rmse=validation_rmse)

    models, scores = {}, dict[str, Score]()
    for name in STRUCTURES:
        announce(name)
        model = TunedInterpolator(structure=name, time_series=is_ordered, random_state=seed)
        models[name] = model.fit(X, y)
        scores[name] = score(model.predict(queries), model.validation_rmse_)
    announce(NEIGHBOURS)
    neighbours = make_pipeline(StandardScaler(), KNeighborsRegressor(min(5, len(y))))
    scores[NEIGHBOURS] = score(neighbours.fit(X, y).predict(queries))
    chosen = best_structure(
        {s: (m.validation_rmse_, m.residuals_) for s, m in models.items()}, y.std()
    )
    model = models[chosen]
    if len(wild := table.row_numbers[fitted[model.wild_rows_]]):
        note = f"Far from all other rows, so counted as errors and not fitted: {list_rows(wild)}."
        table = replace(table, notes=(*table.notes, note))

    bounds = refutation = None
    if task.lipschitz is not None:
        announce("bounds")
        refutation = find_refutation(table, task, slice(None))
        if refutation is None or find_refutation(table, task, fitted) is None:
            bounds = held_out_bounds(table, task, fitted, held_out)
    return Assessment(
        table,
        held_out,
        scores,
        chosen,
        clone(model),
        is_ordered,
        _interval(model, queries, measured, scores[chosen].predicted, weights, task.coverage),
        model.replicates_ and root_mean_square(model.replicates_.errors),
        _remote_rmse(model, np.delete(X, model.wild_rows_, axis=0)),
        bounds,
        refutation,
    )


def _split(settings: Integers, fraction: float, seed: int | None) -> tuple[Integers, Integers]:
    """Whole settings are held out: the last ones, or with a seed, some at random."""
    count = settings.max() + 1
    order = np.arange(count) if seed is None else np.random.default_rng(seed).permutation(count)
    is_fitted = np.isin(settings, order[: count - max(round(fraction * count), 1)])
    if is_fitted.sum() < 2:
        raise ValueError(
            f"with {len(settings)} usable rows at {count} distinct inputs, too few are left to fit "
            "once some are held out"
        )
    return np.flatnonzero(is_fitted), np.flatnonzero(~is_fitted)


def _remote_rmse(model: TunedInterpolator, X: Floats) -> float | None:
    """Anywhere within the inputs' ranges, if that is far more than near the rows."""
    (low, high), rng = model.range_, np.random.default_rng(0)
    is_switch = ((low == X) | (high == X)).all(axis=0)
    anywhere = np.where(is_switch, rng.choice(X, 100), rng.uniform(low, high, (100, len(low))))
    rmse = model.expected_rmse(anywhere)
    return rmse if 2 * model.validation_rmse_ < rmse else None


def _interval(
    model: TunedInterpolator,
    X: Floats,
    y: Floats,
    predicted: Floats,
    weights: Floats,
    coverage: float,
) -> Interval:
    errors = predicted - y
    misses = np.abs(errors) > model.interval_radii(X, coverage)
    if model.time_series and (model.drifts_ or outgrow(errors, model.residuals_)):
        return Interval(drifts=True)
    width, seen = 2 * model.interval_radius(coverage), model.replicates_
    return Interval(
        width=width,
        misses=misses,
        coverage=1 - float(np.average(misses, weights=weights)),
        seen_width=2 * conformal_radius(seen.errors, coverage) if seen else np.inf,
    )
