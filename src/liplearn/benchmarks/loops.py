"""The closed loop on the paper's pendulum: beside a NumPy rescan, and as the runs grow."""

from collections.abc import Iterator
from time import perf_counter

import numpy as np

from liplearn.arrays import Floats
from liplearn.benchmarks import Benchmarks
from liplearn.benchmarks.rivals import numpy_rescan
from liplearn.benchmarks.timing import best_time
from liplearn.envelopes.metric import Metric
from liplearn.kernels.learners import Learners
from liplearn.problems.signals import SignalChoice
from liplearn.simulation.closed_loop import Model, Stretch, closed_loop, learning
from liplearn.studies.control.settings import SECTION_6_1, Case

TRIALS = 30
RACE, SHORT, LONG = 10**4, 10**5, 10**6
PAPER = Case(**SECTION_6_1)
# Positions within ±0.1 ask for velocities within ±2.
RANDOM = PAPER.model_copy(update={"reference": SignalChoice.of("uniform", bound=0.1)})


class Rescan:
    """A model that keeps every sample of every trial, and scans them all at each step."""

    def __init__(self, steps: int) -> None:
        self.columns, self.y, self.count = (
            np.empty((2, TRIALS, steps)),
            np.empty((TRIALS, steps)),
            0,
        )

    def __call__(self, state: Floats, drift: Floats, noise: Floats, estimate: Floats) -> None:
        n = self.count
        past = self.columns[..., :n], self.y[:, :n]
        estimate[0] = numpy_rescan(*past, state[..., None], PAPER.constant()) if n else 0
        self.columns[..., n], self.y[:, n] = state, drift[0] + noise[0]
        self.count += 1


def measure(settings: Benchmarks) -> Iterator[dict[str, object]]:
    seconds, states = best_time(lambda: _last_states(learning(_learners())), repeats=5)
    rival_seconds, rival_states = best_time(lambda: _last_states(Rescan(RACE)), repeats=1)
    np.testing.assert_allclose(states, rival_states, atol=1e-6)
    yield _row("set-point", RACE, seconds, "NumPy rescan", rival_seconds, rival_seconds / seconds)

    for reference, case in {"set-point": PAPER, "random": RANDOM}.items():
        learners, steps, start, elapsed = _learners(), 0, perf_counter(), {}
        for stretch in _loop(case, learning(learners), LONG):
            steps += len(stretch.noise)
            elapsed[steps] = perf_counter() - start
        long, short = elapsed[LONG], elapsed[SHORT]
        row = _row(reference, LONG, long, f"its first {SHORT} steps", short, long / short)
        yield row | {"samples_kept": np.mean(learners.sizes())}


def _row(
    reference: str, steps: int, seconds: float, against: str, its_seconds: float, ratio: float
) -> dict[str, object]:
    return {
        "reference": reference,
        "trials": TRIALS,
        "steps": steps,
        "seconds": seconds,
        "against": against,
        "its_seconds": its_seconds,
        "ratio": ratio,
    }


def _learners() -> Learners:
    return Metric(2).learners(np.full((TRIALS, 1), PAPER.constant()))


def _loop(case: Case, model: Model, steps: int) -> Iterator[Stretch]:
    seeds = np.random.SeedSequence(0).spawn(TRIALS)
    return closed_loop(case.plant.build(), [model], case.excitation(seeds, steps))


def _last_states(model: Model) -> Floats:
    *_, last = _loop(PAPER, model, RACE)
    return last.states
