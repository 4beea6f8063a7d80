"""Plays the online strategy with each forecaster, and scores every refit against V*."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import xarray as xr

from liplearn.arrays import Floats
from liplearn.estimators.strategy import OnlineStrategy, windows_of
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
    process, sizes = case.make_process(), case.sizes()
    optimal_risk = process.optimal_risk(case.make_loss())
    names = [*case.forecasters, "optimum", *["best_in_class"] * ("oracle" in case.forecasters)]
    scores = np.full((len(SCORES), len(streams), len(names), len(sizes)), np.nan)
    for replicate, rng in enumerate(streams):
        series = process.sample(1, process.window + sizes[-1], rng)[0]
        held_out = windows_of(process.sample(HELD_OUT, process.window, rng), process.window)[:, 0]
        forecasters = Forecasters(case, process, held_out, int(rng.integers(2**31)))
        for row, name in enumerate(names):
            for column, values in enumerate(_play(forecasters, name, series, optimal_risk)):
                scores[:, replicate, row, column] = [values[score] for score in SCORES]

    variables = {
        score: variable("replicate forecaster n", values, long_name)
        for (score, long_name), values in zip(SCORES.items(), scores, strict=True)
    }
    variables["optimal_risk"] = variable("replicate", np.full(len(streams), optimal_risk), "V*")
    forecaster = variable("forecaster", names, "what is fitted")
    return xr.Dataset(variables, sample_sizes(sizes) | {"forecaster": forecaster})


def _play(
    forecasters: Forecasters, name: str, series: Floats, optimal_risk: float
) -> Iterator[dict[str, float]]:
    process, loss, held_out = (
        forecasters.process,
        forecasters.case.make_loss(),
        forecasters.held_out,
    )
    windows, outcomes = windows_of(series[:-1], process.window), series[process.window :]
    least_risk = process.risk(held_out, process.best_forecast(held_out, loss), loss)
    strategy = OnlineStrategy(partial(forecasters.make, name), process.window, FIRST_SIZE)
    strategy.observe(series[: process.window])
    forecasts = outcomes[:0]
    for size in forecasters.sizes(name):
        forecasts = np.vstack([forecasts, strategy.observe(outcomes[len(forecasts) : size])])
        model = strategy.model
        online = loss(outcomes[:size] - forecasts)[FIRST_SIZE:]
        yield {
            "in_sample": loss(outcomes[:size] - model.predict(windows[:size])).mean()
            - optimal_risk,
            "population": (
                process.risk(held_out, model.predict(held_out), loss) - least_risk
            ).mean(),
            "prequential": online.mean() - optimal_risk if len(online) else np.nan,
            "lipschitz": forecasters.bound(name, size),
            "measured_slope": getattr(model, "measured_slope_", np.nan),
        }
