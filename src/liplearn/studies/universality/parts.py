"""Splits a network's excess risk into four parts, each from a fit that lacks the others."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import xarray as xr

from liplearn.arrays import Floats
from liplearn.estimators.regressor import LipschitzRegressor
from liplearn.studies.datasets import variable
from liplearn.studies.universality.best import best_in_class
from liplearn.studies.universality.forecasters import make_network
from liplearn.studies.universality.forecasting import draw, excess_risk
from liplearn.studies.universality.settings import IDEAL_STEPS, Case, Point

HELD_OUT = 2**15  # enough to trace the narrowest ramp
PARTS = ["floor", "architecture", "sample", "training"]


def measure(case: Case, streams: Sequence[np.random.Generator]) -> xr.Dataset:
    sweeps = case.sweeps()
    points = [point for sweep in sweeps.values() for point in sweep]
    parts = [list(map(_splitter(case, rng), points)) for rng in streams]
    bounds, sizes, widths = zip(*points, strict=True)
    axes = [axis for axis, sweep in enumerate(sweeps.values()) for _ in sweep]
    described = {
        "parts": variable("replicate point part", parts, "part of the population excess"),
        "point_bound": variable("point", bounds, "bound L"),
        "point_size": variable("point", sizes, "sample size T"),
        "point_width": variable("point", widths, "width of the network"),
        "point_axis": variable("point", axes, "what varies: 0 for L, 1 for T and 2 for the width"),
    }
    coordinates = {
        "point": variable("point", range(len(points)), "number of the point"),
        "part": variable("part", PARTS, "cause of the excess"),
    }
    return xr.Dataset(described, coordinates)


def _splitter(case: Case, rng: np.random.Generator) -> Callable[[Point], list[float]]:
    process, loss = case.make_process(), case.make_loss()
    series, held_out, seed = draw(case, process, rng, HELD_OUT)
    means = process.best_forecast(held_out, loss)

    def excess(predict: Callable[[Floats], Floats]) -> float:
        return excess_risk(process, loss, held_out, predict(held_out))

    @cache
    def floor(bound: int) -> float:
        return excess(best_in_class(process, loss, bound, held_out))

    @cache
    def ideal(bound: int, width: int) -> float:
        """Trained long on the population itself. The best such network can only be better."""
        network = make_network(case, bound, len(held_out), seed, width=width, steps=IDEAL_STEPS)
        return excess(network.fit(held_out, means).predict)

    @cache
    def exact(bound: int, size: int) -> float:
        regressor = LipschitzRegressor(bound, loss=loss.name)
        return excess(regressor.fit(series[:size], series[1 : size + 1]).predict)

    @cache
    def split(point: Point) -> list[float]:
        bound, size, width = point
        network = make_network(case, bound, size, seed, width=width)
        total = excess(network.fit(series[:size], series[1 : size + 1]).predict)
        known = [
            floor(bound),
            min(ideal(bound, width), total) - floor(bound),  # a narrow one often trains badly
            exact(bound, size) - floor(bound),
        ]
        return [*known, total - sum(known)]

    return split
