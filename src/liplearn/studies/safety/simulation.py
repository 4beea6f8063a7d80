from collections.abc import Sequence

import numpy as np
import xarray as xr

from liplearn.arrays import Floats
from liplearn.simulation.sizes import recorded_sizes
from liplearn.studies.datasets import sample_sizes, variable
from liplearn.studies.safety import floor
from liplearn.studies.safety.controller import HORIZON
from liplearn.studies.safety.settings import PERIOD, Case
from liplearn.studies.safety.trial import Trial, reference, run_trial

OF_A_TRIAL = {
    "steps_run": "steps before the end, or before the data refuted the constants",
    "largest_angle": "largest size of the true angle",
    "escape": "furthest that a chosen plan's true states lie outside its tube; negative inside",
    "violations": "steps with the true angle beyond the limit",
    "infeasible": "steps at which no plan was safe for the whole horizon",
    "unguarded": "steps at which no plan was safe even for one step",
}
OF_A_WINDOW = {
    "tracking_cost": "mean squared distance of the true angle from the reference",
    "tube_width": "median width of the angle in the last box of the chosen plan",
    "peak_angle": "largest size of the true angle",
}


def simulate(case: Case, seeds: Sequence[np.random.SeedSequence]) -> xr.Dataset:
    return _floor(case, seeds) if case.experiment == "floor" else _pendulum(case, seeds)


def _floor(case: Case, seeds: Sequence[np.random.SeedSequence]) -> xr.Dataset:
    sizes, truth = recorded_sizes(100, case.max_n), floor.target(case, floor.GRID)
    errors = [[abs(p - truth).max() for p in floor.predictions(case, sizes, s)] for s in seeds]
    sup_error = variable("replicate n", errors, "largest error of the prediction, on a grid")
    return xr.Dataset({"sup_error": sup_error}, sample_sizes(sizes))


def _pendulum(case: Case, seeds: Sequence[np.random.SeedSequence]) -> xr.Dataset:
    # Windows of whole periods, each as long as all before it.
    sizes = [*(n for k in range(20) if (n := PERIOD * 2**k) < case.steps), case.steps]
    totals, windows, example = [], [], xr.Dataset()
    for seed in seeds:
        trials = [run_trial(case, knowledge, seed) for knowledge in case.controllers]
        totals.append([_totals(case, trial) for trial in trials])
        windows.append([_windows(case, trial, sizes) for trial in trials])
        example = example or _example(case, trials[0])

    variables = {
        name: variable(dimensions, np.array(values)[:, :, column], long_name)
        for names, dimensions, values in [
            (OF_A_TRIAL, "replicate controller", totals),
            (OF_A_WINDOW, "replicate controller n", windows),
        ]
        for column, (name, long_name) in enumerate(names.items())
    }
    controller = variable("controller", case.controllers, "what the controller plans with")
    return example.assign(variables).assign_coords(sample_sizes(sizes) | {"controller": controller})


def _totals(case: Case, trial: Trial) -> list[float]:
    _, lower, upper, safe_steps = map(np.array, zip(*trial.decisions, strict=True))
    angles, futures = abs(trial.states[:, 0]), trial.futures()
    return [
        len(trial.decisions),
        angles.max(),
        np.maximum(lower - futures, futures - upper)[:, 1:].max(),
        int((angles > case.limit).sum()),
        int((safe_steps < HORIZON).sum()),
        int((safe_steps == 0).sum()),
    ]


def _windows(case: Case, trial: Trial, sizes: list[int]) -> Floats:
    """Infinite for a window that the trial did not finish."""
    angles = trial.states[1:, 0]
    costs = (angles - reference(case, np.arange(len(angles)) + 1)) ** 2
    widths = np.array([each.upper[-1, 0] - each.lower[-1, 0] for each in trial.decisions])
    values = np.full((len(OF_A_WINDOW), len(sizes)), np.inf)
    for column, window in enumerate(map(slice, [0, *sizes[:-1]], sizes, strict=True)):
        if window.stop <= len(angles):
            peak = abs(angles[window]).max()
            values[:, column] = costs[window].mean(), np.median(widths[window]), peak
    return values


def _example(case: Case, trial: Trial) -> xr.Dataset:
    """The first and the last period of a trial with bounds. They are NaN after a refutation."""
    steps = np.union1d(range(PERIOD + 1), range(case.steps - PERIOD, case.steps + 1))
    angles = np.pad(trial.states[:, 0], (0, case.steps), constant_values=np.nan)[steps]
    decisions, futures = trial.decisions, trial.futures()
    tubes = np.full((len(steps), 3, HORIZON + 1), np.nan)
    for tube, step in zip(tubes, steps[steps < len(decisions)], strict=False):
        tube[:] = np.array([decisions[step].lower, decisions[step].upper, futures[step]])[..., 0]
    return xr.Dataset(
        {
            "example_angle": variable("step", angles, "true angle in one trial"),
            "example_reference": variable("step", reference(case, steps), "reference"),
            "example_lower": variable("step ahead", tubes[:, 0], "chosen tube's least angle"),
            "example_upper": variable("step ahead", tubes[:, 1], "chosen tube's greatest angle"),
            "example_future": variable("step ahead", tubes[:, 2], "true angle under that plan"),
        },
        {
            "step": variable("step", steps, "step"),
            "ahead": variable("ahead", range(HORIZON + 1), "steps after the decision"),
        },
    )
