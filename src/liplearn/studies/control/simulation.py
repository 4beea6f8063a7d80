from collections import deque
from collections.abc import Mapping, Sequence

import numpy as np
import xarray as xr

from liplearn.arrays import Floats
from liplearn.divergence import DIVERGED
from liplearn.envelopes.envelopes import Envelopes
from liplearn.envelopes.metric import Metric
from liplearn.problems.plants import Plant
from liplearn.simulation.closed_loop import (
    Stretch,
    closed_loop,
    learning,
    no_learning,
    true_dynamics,
)
from liplearn.simulation.excitation import STRETCH
from liplearn.simulation.regularity import regularity
from liplearn.simulation.windows import WindowMeans, highest, one_norm
from liplearn.simulation.witness import Witness
from liplearn.studies.control.settings import Case, Learner
from liplearn.studies.datasets import Variable, variable

PORTRAIT_CELLS = 48
CHECKS = {
    "largest_control": "largest size of a component of the control",
    "largest_state": "largest size of a component of the state",
    "recursion_residual": "largest departure from the error recursion, over 1 + ‖ζ − ζ*‖₁",
}


def simulate(case: Case, seeds: Sequence[np.random.SeedSequence]) -> xr.Dataset:
    plant, sizes = case.plant.build(), case.sizes()
    metric, zeros = Metric(case.features()), np.zeros((len(seeds), plant.outputs))
    lacki = metric.learners(zeros, case.noise_width())
    models = {
        "interpolation": learning(metric.learners(zeros + case.constant())),
        "lacki": learning(lacki),
        "true_dynamics": true_dynamics,
        "no_learning": no_learning,
    }
    lanes = len(case.learners), len(seeds)
    tracking, prediction = WindowMeans(sizes, lanes), WindowMeans(sizes, lanes)
    peaks = np.zeros((len(CHECKS), *lanes))
    fixed_point = plant.fixed_point()[:, None, None]
    variables: dict[str, Variable] = {}
    # Interpolation's own bounds must hold f, and those of the plant's constant must hold LACKI.
    constants = {"interpolation": case.constant(), "lacki": plant.lipschitz}
    witnesses: dict[Learner, Witness] = {
        learner: Witness(metric, zeros + constants[learner], case.noise_width())
        for learner in case.learners
        if learner in constants
    }
    late_inputs: dict[Learner, deque[Floats]] = {
        learner: deque(maxlen=case.watched_steps() // STRETCH) for learner in witnesses
    }

    excitation = case.excitation(seeds, case.steps)
    with np.errstate(over="ignore", invalid="ignore"):  # runs may diverge
        for stretch in closed_loop(plant, [models[name] for name in case.learners], excitation):
            distances = one_norm(stretch.references - stretch.states - fixed_point)
            tracking.add(distances[1:])
            prediction.add(one_norm(stretch.drifts - stretch.estimates))
            residuals = stretch.residuals(plant) / (1 + distances[1:, None])
            checked = stretch.controls, stretch.states, residuals
            peaks = np.maximum(peaks, [highest(abs(values)) for values in checked])
            for learner, witness in witnesses.items():
                lane = case.learners.index(learner)
                inputs, observed = stretch.samples(plant, lane)
                held = stretch.estimates if learner == "lacki" else stretch.drifts
                witness.watch(inputs, observed, held[:, :, lane])
                late_inputs[learner].append(inputs.copy())
            if not variables:
                variables, steps = _opening(case, plant, stretch, distances), len(distances)

    by_window = "learner replicate n"
    variables |= {
        "tracking_error": variable(by_window, tracking.means, "window mean of ‖ζ − ζ*‖₁"),
        "prediction_error": variable(by_window, prediction.means, "window mean of ‖f − f̂‖₁"),
    }
    for (name, long_name), peak in zip(CHECKS.items(), peaks, strict=True):
        variables[name] = variable("learner replicate", peak, long_name)
    variables["escape"] = variable(
        "replicate", witnesses["interpolation"].escape, "furthest that f lay outside the bounds"
    )
    if case.watched_steps():
        variables |= _regularity(case, late_inputs, len(seeds))
    if "lacki" in case.learners:
        variables["lacki_escape"] = variable(
            "replicate",
            witnesses["lacki"].escape,
            "furthest that LACKI lay outside the bounds of L*",
        )
        learned = lacki.lipschitz.max(axis=1)
        variables["lacki_constant"] = variable("replicate", learned, "LACKI's last constant")
    coordinates = {
        "n": variable("n", sizes, "last step of the window"),
        "step": variable("step", range(steps), "step"),
        "learner": variable("learner", case.learners, "model in the control law"),
        "component": variable("component", range(case.features()), "component of the state"),
    }
    return xr.Dataset(variables, coordinates).transpose("replicate", ...)


def _regularity(
    case: Case, late_inputs: Mapping[Learner, Sequence[Floats]], runs: int
) -> dict[str, Variable]:
    measured = np.full((len(case.learners), runs, 2), np.nan)
    for learner, stretches in late_inputs.items():
        measured[case.learners.index(learner)] = [
            regularity(np.concatenate([inputs[..., run] for inputs in stretches]))
            for run in range(runs)
        ]
    return {
        "missed_cells": variable("learner replicate", measured[..., 0], "share of cells missed"),
        "least_density": variable(
            "learner replicate", measured[..., 1], "least density of a cell, over the uniform one"
        ),
    }


def _opening(case: Case, plant: Plant, stretch: Stretch, distances: Floats) -> dict[str, Variable]:
    """What is kept of the first stretch, step by step. The examples are of the first trial."""
    states = stretch.states[..., 0]
    states = np.where(abs(states) < DIVERGED, states, np.inf)
    variables = {
        "example_state": variable("step component learner", states, "state in one trial"),
        "example_reference": variable(
            "step component", stretch.references[..., 0, 0], "reference in that trial"
        ),
    }
    if case.is_figure_4():
        variables["trial_error"] = variable(
            "step replicate", distances[:, 0], "‖ζ − ζ*‖₁ under interpolation"
        )
    if case.features() == 2 and np.isfinite(states[..., 0]).all():
        _, observed = stretch.samples(plant, 0)
        variables |= _portrait(plant, case.constant(), states[:-1, :, 0], observed[..., 0])
    return variables


def _portrait(
    plant: Plant, lipschitz: float, states: Floats, observed: Floats
) -> dict[str, Variable]:
    """The error of the model that these samples give, on a grid around them."""
    model = Envelopes(Metric(2), np.full(plant.outputs, lipschitz))

    def seen(rows: Floats) -> Floats:
        return np.ascontiguousarray(plant.learner_input(rows.T).T)

    model.extend(seen(states), np.ascontiguousarray(observed))
    margin = 0.1 * np.maximum(np.ptp(states, axis=0), 1)
    ticks = np.linspace(states.min(axis=0) - margin, states.max(axis=0) + margin, PORTRAIT_CELLS)
    grid = np.stack(np.meshgrid(*ticks.T), axis=-1).reshape(-1, 2)
    errors = one_norm(plant.drift(grid.T).T - model.predict(seen(grid))).reshape(PORTRAIT_CELLS, -1)
    return {
        "portrait_x": variable("column", ticks[:, 0], "first component of the state"),
        "portrait_y": variable("row", ticks[:, 1], "second component of the state"),
        "model_error": variable("row column", errors, "‖f − f̂‖₁ at the end of the example"),
    }
