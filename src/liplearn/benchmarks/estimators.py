"""The interpolators through their public interface, beside the best of the rivals."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from liplearn.arrays import Floats
from liplearn.benchmarks import Benchmarks, rivals
from liplearn.benchmarks.timing import best_time
from liplearn.estimators.interpolator import LipschitzInterpolator
from liplearn.estimators.lacki import LACKI

type Row = dict[str, object]
LIPSCHITZ = 2.0
# A rival's time is linear in the queries, so it is timed on this many and scaled up.
RIVALS = {rivals.numba_scan: 1024, rivals.lifted_tree: 256, rivals.cdist_scan: 64}


class Setting(NamedTuple):
    """A cone with L* = 1, learned with L = 2."""

    n: int
    d: int
    p: float = 2.0
    alpha: float = 1.0
    noise: float = 0.5
    inputs: str = "uniform"

    def data(self) -> tuple[Floats, Floats, Floats]:
        """X, y, and as many queries from the law of X."""
        rng = np.random.default_rng(0)
        points = rng.random((2, self.n, self.d))
        if self.inputs == "clustered":
            points = points[0, rng.integers(20, size=(2, self.n))] + rng.normal(
                0, 0.02, points.shape
            )
        X, queries = points
        target = np.linalg.norm(X - 0.4, self.p, axis=1) ** self.alpha
        return X, target + rng.uniform(-self.noise, self.noise, self.n), queries

    def model(self, n_jobs: int | None = None) -> LipschitzInterpolator:
        return LipschitzInterpolator(
            LIPSCHITZ, self.noise, p=self.p, alpha=self.alpha, n_jobs=n_jobs
        )

    def row(self, work: str, seconds: float, rival: str, rival_seconds: float) -> Row:
        times = {"seconds": seconds, "rival": rival, "rival_seconds": rival_seconds}
        return {"work": work, **self._asdict(), **times, "ratio": rival_seconds / seconds}


def measure(settings: Benchmarks) -> Iterator[Row]:
    variants = list(product([1.0, 2.0, np.inf], [1.0, 0.5], [0.0, 0.5], ["uniform", "clustered"]))
    sizes = [(10**5, d) for d in [1, 2, 4, 8]] + [(1000, d) for d in [1, 8, 32]] + [(10**4, 32)]
    for (n, d), variant in product(sizes, variants):
        yield _fit_and_predict(Setting(n, d, *variant))
    for d, p in product([1, 2], [1.0, 2.0, np.inf]):
        yield _lacki(Setting(10**5, d, p))
    yield _one_row_at_a_time(Setting(10**5, 2))
    for rows in [1, 100]:
        yield from _bounds(Setting(50_000, 4), rows)
    for d in [2, 4, 8]:
        yield _two_threads(Setting(400_000 // d, d))
    for d, name in product([1, 2], ["LipschitzInterpolator", "LACKI"]):
        yield _growth(Setting(10**6, d), name)
    for d in [1, 2, 8]:
        yield _memory(Setting(2 * 10**6, d))


def _best_rival(setting: Setting, X: Floats, y: Floats, queries: Floats) -> tuple[str, float]:
    """The fastest at fitting and predicting. Each must also give our answer."""
    ours = setting.model().fit(X, y).predict(queries[:1024])
    times = {}
    for rival, count in RIVALS.items():
        if rival is rivals.lifted_tree and (setting.p, setting.alpha) != (1, 1):
            continue
        sample = queries[:count]
        fit, envelopes = best_time(partial(rival, X, y, LIPSCHITZ, setting.p, setting.alpha), 2)
        query, result = best_time(partial(envelopes, sample), 2)
        np.testing.assert_allclose(np.mean(result, axis=0), ours[:count], atol=1e-9)
        times[rival.__name__] = fit + query * len(queries) / len(sample)
    return min(times.items(), key=lambda entry: entry[1])


def _fit_and_predict(setting: Setting) -> Row:
    X, y, queries = setting.data()
    repeats = 2 if setting.n * setting.d > 300_000 else 5
    seconds, _ = best_time(lambda: setting.model().fit(X, y).predict(queries), repeats)
    return setting.row("fit and predict", seconds, *_best_rival(setting, X, y, queries))


def _lacki(setting: Setting) -> Row:
    X, y, _ = setting.data()
    seconds, ours = best_time(lambda: LACKI(setting.noise, p=setting.p).fit(X, y).lipschitz_)
    rivals.all_pairs_constant(X[:2], y[:2], 1.0, setting.p)  # compiles it
    rival, theirs = best_time(
        lambda: rivals.all_pairs_constant(X, y, 2 * setting.noise, setting.p), 1
    )
    np.testing.assert_allclose(ours, theirs, rtol=1e-9)
    return setting.row("LACKI's constant", seconds, "all_pairs_constant", rival)


def _one_row_at_a_time(setting: Setting) -> Row:
    X, y, queries = setting.data()
    model, columns, steps = setting.model().fit(X, y), X.T.copy(), 2000

    def learn() -> None:
        for row in range(steps):
            point = queries[row : row + 1]
            model.partial_fit(point, model.predict(point))

    def rescan() -> None:  # its appends would be free, into an array made ahead
        for point in queries[:100]:
            rivals.numpy_rescan(columns, y, point, LIPSCHITZ)

    ours, theirs = best_time(learn, 1)[0] / steps, best_time(rescan)[0] / 100
    return setting.row("predict, then partial_fit", ours, "numpy_rescan", theirs)


def _bounds(setting: Setting, rows: int) -> Iterator[Row]:
    """Every call has fresh queries, as in a control loop."""
    X, y, queries = setting.data()
    batches = queries.reshape(-1, rows, setting.d)[:2000]

    def latencies(call: Callable[[Floats], object]) -> list[float]:
        call(batches[0])
        return [best_time(partial(call, batch), 1)[0] for batch in batches]

    ours = latencies(setting.model().fit(X, y).predict_bounds)
    scans = [rivals.numba_scan, rivals.cdist_scan] if rows == 1 else [rivals.numba_scan]
    theirs = {scan.__name__: latencies(scan(X, y, LIPSCHITZ, setting.p, 1.0)) for scan in scans}
    for name, level in [("median", 0.5), ("99th percentile", 0.99)]:
        best, rival = min((float(np.quantile(t, level)), rival) for rival, t in theirs.items())
        work = f"predict_bounds of {rows}, {name}"
        yield setting.row(work, float(np.quantile(ours, level)), rival, best)


def _two_threads(setting: Setting) -> Row:
    X, y, queries = setting.data()
    one, two = (
        best_time(partial(setting.model(jobs).fit(X, y).predict, queries), 5) for jobs in [1, 2]
    )
    return setting.row("predict with n_jobs=2", two[0], "one thread", one[0])


def _growth(setting: Setting, name: str) -> Row:
    def fit(size: Setting) -> float:
        model = LACKI(size.noise) if name == "LACKI" else size.model()
        return best_time(partial(model.fit, *size.data()[:2]), 5)[0]

    large, small = fit(setting), fit(setting._replace(n=setting.n // 10))
    return setting.row(f"{name}.fit", large, "a tenth of the samples", small) | {
        "ratio": large / small
    }


def _memory(setting: Setting) -> Row:
    """The growth of a fresh process's peak over a fit, as a multiple of the data's size."""
    program = f"""
import resource, sys, numpy as np
from liplearn import LACKI
rng = np.random.default_rng(0)
X, y = rng.random(({setting.n}, {setting.d})), rng.random({setting.n})
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
LACKI(0.5).fit(X, y)
growth = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
print(growth * (1 if sys.platform == "darwin" else 1024) / (X.nbytes + y.nbytes))"""
    # Through a shell, because a direct child would start from this process's peak.
    output = subprocess.check_output(["sh", "-c", '"$0" -c "$1"; true', sys.executable, program])
    return {"work": "peak memory of fit / data", **setting._asdict(), "ratio": float(output)}
