"""A plant under its control law, with every model and every run stepping together."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from liplearn.arrays import Floats
from liplearn.kernels.learners import Learners
from liplearn.problems.plants import Plant
from liplearn.simulation.excitation import Excitation

type Model = Callable[[Floats, Floats, Floats, Floats], None]
"""Takes the input, the drift and the noise of each run, and writes its estimate of the drift."""


def learning(learners: Learners) -> Model:
    """It predicts from earlier steps alone, and then observes the drift through the noise."""
    return lambda seen, drift, noise, estimate: learners.step(seen, drift + noise, estimate)


def true_dynamics(seen: Floats, drift: Floats, noise: Floats, estimate: Floats) -> None:
    estimate[...] = drift


def no_learning(seen: Floats, drift: Floats, noise: Floats, estimate: Floats) -> None:
    estimate.fill(0)


class Stretch(NamedTuple):
    """Consecutive steps, with shape (steps, components, models, runs).

    `states` and `references` have one more step: the one with which the next stretch begins.
    """

    states: Floats
    references: Floats
    drifts: Floats
    estimates: Floats
    controls: Floats
    noise: Floats
    """Centred, and without the axis of the models, which all see the same."""

    def samples(self, plant: Plant, lane: int) -> tuple[Floats, Floats]:
        """What one model was given: its inputs, and the drift through the noise."""
        inputs = plant.learner_input(self.states[:-1, :, lane].swapaxes(0, 1)).swapaxes(0, 1)
        return inputs, self.drifts[:, :, lane] + self.noise

    def residuals(self, plant: Plant) -> Floats:
        """Each tracking error, less what the plant's error recursion makes of the one before."""
        errors = (self.references - self.states).swapaxes(0, 1)
        promised = plant.next_error(errors[:, :-1], (self.drifts - self.estimates).swapaxes(0, 1))
        return (errors[:, 1:] - promised).swapaxes(0, 1)


def planned(plant: Plant, excitation: Excitation) -> Iterator[tuple[Floats, Floats, Floats]]:
    """The reference states, the feedforward and the centred noise of each stretch."""
    for positions, noise in excitation.stretches(plant.outputs, plant.outputs, overlap=3):
        wanted = positions.swapaxes(0, 1)
        references, feedforwards = plant.plan(wanted[:, :-2], wanted[:, 1:-1], wanted[:, 2:])
        yield (
            references.swapaxes(0, 1),
            feedforwards.swapaxes(0, 1),
            noise - excitation.noise.centre,
        )


def closed_loop(plant: Plant, models: Sequence[Model], excitation: Excitation) -> Iterator[Stretch]:
    """A run that diverges goes on as infinity or NaN, and leaves the others as they are."""
    state = np.reshape(plant.start, (-1, 1, 1))
    for *plan, noise in planned(plant, excitation):
        # A copy for each model, since broadcasting at every step costs more.
        references, feedforwards = (part[:, :, None].repeat(len(models), axis=2) for part in plan)
        drifts, estimates, controls = np.empty(
            (3, len(noise), plant.outputs, *references.shape[2:])
        )
        states = np.empty(references.shape)
        states[0] = state
        stretch = Stretch(states, references, drifts, estimates, controls, noise)
        with np.errstate(over="ignore", invalid="ignore"):
            _take_steps(plant, models, stretch, feedforwards)
        state = states[-1]
        yield stretch


def _take_steps(
    plant: Plant, models: Sequence[Model], stretch: Stretch, feedforwards: Floats
) -> None:
    states, references, drifts, estimates, controls, noise = stretch
    views = [
        (model, lane, drifts[:, :, lane], estimates[:, :, lane])
        for lane, model in enumerate(models)
    ]
    for n in range(len(noise)):
        state = states[n]
        drifts[n] = drift = plant.drift(state)
        seen = plant.learner_input(state)
        for model, lane, its_drifts, its_estimates in views:
            model(seen[:, lane], its_drifts[n], noise[n], its_estimates[n])
        controls[n] = control = plant.control(state, references[n], feedforwards[n], estimates[n])
        states[n + 1] = plant.advance(state, drift, control)
