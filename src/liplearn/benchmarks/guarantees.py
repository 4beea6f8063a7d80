"""What boxes, input noise and outliers add to a query, and `maximize` beside a dense grid."""

from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np

from liplearn.arrays import Floats
from liplearn.benchmarks import Benchmarks
from liplearn.benchmarks.estimators import LIPSCHITZ, Row, Setting
from liplearn.benchmarks.timing import best_time
from liplearn.envelopes.branch_and_bound import unit_grid
from liplearn.estimators.base import Quantity
from liplearn.estimators.interpolator import LipschitzInterpolator

RADIUS, TOLERANCE, REPEATS = 0.01, 1e-3, 7
QUANTITIES: list[Quantity] = ["prediction", "upper", "lower"]


def measure(settings: Benchmarks) -> Iterator[Row]:
    for rows in [1, 100, 10_000]:
        yield from _queries(Setting(50_000, 4), rows)
    for n, d, p in [(10**5, 1, 2), (10**4, 2, 2), (10**5, 2, 1), (10**4, 8, 2), (4000, 32, 2)]:
        yield from _queries(Setting(n, d, p), n)
    for of, noise in product(QUANTITIES, [0.5, 0.0]):
        yield _maximize(Setting(10**4, 2, noise=noise), of)


def _queries(setting: Setting, rows: int) -> Iterator[Row]:
    """Here `ratio` is a cost: the time, over that of a plain query."""
    X, y, queries = setting.data()
    batches = queries.reshape(-1, rows, setting.d)[: max(1, 1000 // rows)]

    def ask(model: LipschitzInterpolator, radius: float | None) -> None:
        for batch in batches:
            model.predict_bounds(batch, radius)

    calls = {
        "plain": partial(ask, setting.model().fit(X, y), None),
        "boxes": partial(ask, setting.model().fit(X, y), RADIUS),
        "input noise": partial(
            ask, setting.model().set_params(input_noise_bound=RADIUS).fit(X, y), None
        ),
        "three outliers": partial(ask, setting.model().set_params(outliers=3).fit(X, y), None),
    }
    # In turns, so that a busy spell slows them all.
    times = [[best_time(call, 1)[0] for call in calls.values()] for _ in range(REPEATS)]
    plain, *others = np.min(times, axis=0) / len(batches)
    for name, seconds in zip(list(calls)[1:], others, strict=True):
        row = setting.row(f"predict_bounds of {rows}, {name}", seconds, "a plain query", plain)
        yield row | {"ratio": seconds / plain}


def _maximize(setting: Setting, of: Quantity) -> Row:
    """The grid's cells are just small enough for L to certify the tolerance."""
    model = setting.model().fit(*setting.data()[:2])
    half_diagonal = setting.d ** (1 / setting.p) / 2
    grid = unit_grid(setting.d, int(np.ceil(LIPSCHITZ * half_diagonal / TOLERANCE)))

    def on_the_grid() -> Floats:
        return (
            model.predict(grid) if of == "prediction" else model.predict_bounds(grid)[of == "upper"]
        )

    rival, highest = best_time(lambda: on_the_grid().max(), 2)
    seconds, best = best_time(partial(model.maximize, 0, 1, of, TOLERANCE), REPEATS)
    assert highest <= best.bound <= best.value + TOLERANCE <= highest + 2 * TOLERANCE
    return setting.row(f"maximize the {of}", seconds, "a dense grid", rival)
