"""Plays the online strategy with each forecaster, and scores every refit against V*."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import xarray as xr

from liplearn.arrays import Floats
from liplearn.estimators.losses import Loss
from liplearn.estimators.strategy import OnlineStrategy, windows_of
from liplearn.problems.processes import Process
from liplearn.studies.datasets import sample_sizes, variable
from liplearn.studies.universality.forecasters import Forecasters
from liplearn.studies.universality.settings import FIRST_SIZE, Case

HELD_OUT = 2**13
SCORES = {
    "in_sample": "mean loss of the fit at T on its own training data, minus V*",
    "population": "risk of the fit at T minus that of the optimum, on held-out windows",
    "prequential": "mean loss of the forecasts made from the first fit up to T, minus V*",
    "lipschitz": "bound L at T",
    "measured_slope": "steepest slope found in the network",
}


def measure(case: Case, streams: Sequence[np.random.Generator]) -> xr.Dataset:
    process = case.make_process()
    return xr.concat([_replicate(case, process, rng) for rng in streams], "replicate")


def draw(
    case: Case, process: Process, rng: np.random.Generator, count: int
) -> tuple[Floats, Floats, int]:
    """A replicate's path, `count` held-out windows, and the seed of its networks."""
    series = process.sample(1, process.window + case.max_size, rng)[0]
    held_out = windows_of(process.sample(count, process.window, rng), process.window)[:, 0]
    return series, held_out, int(rng.integers(2**31))


def excess_risk(process: Process, loss: Loss, windows: Floats, forecasts: Floats) -> float:
    least = process.risk(windows, process.best_forecast(windows, loss), loss)
    return float(np.mean(process.risk(windows, forecasts, loss) - least))


def _replicate(case: Case, process: Process, rng: np.random.Generator) -> xr.Dataset:
    sizes, loss = case.sizes(), case.make_loss()
    series, held_out, seed = draw(case, process, rng, HELD_OUT)
    forecasters = Forecasters(case, process, held_out, seed)
    names, optimal_risk = forecasters.names(), process.optimal_risk(loss)
    scores = np.full((len(SCORES), len(names), len(sizes)), np.nan)
    for row, name in enumerate(names):
        for column, values in enumerate(_play(forecasters, name, series, optimal_risk)):
            scores[:, row, column] = [values[score] for score in SCORES]

    variables = {
        score: variable("replicate forecaster n", [values], long_name)
        for (score, long_name), values in zip(SCORES.items(), scores, strict=True)
    }
    variables["optimal_risk"] = variable("replicate", [optimal_risk], "V*")
    seen = held_out[:, : (case.window or process.window) * process.dimension]
    is_short = seen.shape != held_out.shape and loss.name == "squared"
    if is_short and (means := process.best_mean(seen, rng)) is not None:
        floor = excess_risk(process, loss, held_out, means)
        variables["window_floor"] = variable("replicate", [floor], "least excess with this window")
    forecaster = variable("forecaster", names, "what is fitted")
    return xr.Dataset(variables, sample_sizes(sizes) | {"forecaster": forecaster})


def _play(
    forecasters: Forecasters, name: str, series: Floats, optimal_risk: float
) -> Iterator[dict[str, float]]:
    process, loss, held_out = forecasters.process, forecasters.loss, forecasters.held_out
    window = forecasters.window(name)
    series = series[process.window - window :]  # so that every forecaster has the same outcomes
    windows, outcomes = windows_of(series[:-1], window), series[window:]
    strategy = OnlineStrategy(partial(forecasters.make, name), window, FIRST_SIZE)
    strategy.observe(series[:window])
    forecasts = outcomes[:0]
    for size in forecasters.sizes(name):
        forecasts = np.vstack([forecasts, strategy.observe(outcomes[len(forecasts) : size])])
        model = strategy.model
        in_sample = loss(outcomes[:size] - model.predict(windows[:size]))
        online = loss(outcomes[:size] - forecasts)[FIRST_SIZE:]
        unseen = model.predict(held_out[:, : windows.shape[1]])
        yield {
            "in_sample": in_sample.mean() - optimal_risk,
            "population": excess_risk(process, loss, held_out, unseen),
            "prequential": online.mean() - optimal_risk if len(online) else np.nan,
            "lipschitz": forecasters.bound(name, size),
            "measured_slope": getattr(model, "measured_slope_", np.nan),
        }
