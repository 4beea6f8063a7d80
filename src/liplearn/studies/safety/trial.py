"""One run of the controller on the pendulum, from rest and with one sample."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from liplearn.arrays import Floats
from liplearn.dynamics.reachable import BoundedModel
from liplearn.estimators.refutation import RefutedConstants
from liplearn.estimators.slope_ranges import SlopeInterpolator
from liplearn.problems import pendulum
from liplearn.problems.pendulum import MEASUREMENT_ERROR, STATES, advance
from liplearn.studies.safety.controller import HORIZON, Controller, Decision
from liplearn.studies.safety.settings import PERIOD, Case, Knowledge

ERROR = MEASUREMENT_ERROR[:STATES]


class Trial(NamedTuple):
    states: Floats
    """The true ones, before each decision and after the last."""
    decisions: list[Decision]
    """Fewer than the case's steps if the data refuted the constants, which stops the trial."""

    def futures(self) -> Floats:
        """Where each plan would truly lead if all of it were applied, shaped like the tubes."""
        plans = np.array([decision.plan for decision in self.decisions])
        states = [self.states[:-1]]
        for torques in plans.T:
            states.append(advance(np.column_stack([states[-1], torques])))
        return np.stack(states, axis=1)


class TrueModel:
    """The true step from the middle of a box, and the most that the rest of the box can differ."""

    def __init__(self) -> None:
        self._steepest = abs(pendulum.slopes()).max(axis=-1).T

    def predict_bounds(self, X: ArrayLike, *, radius: ArrayLike) -> tuple[Floats, Floats]:
        middle, spread = advance(np.asarray(X)), np.asarray(radius) @ self._steepest
        return middle - spread, middle + spread


class Prediction(NamedTuple):
    """A learner whose prediction is taken for the truth."""

    learner: SlopeInterpolator

    def predict_bounds(self, X: ArrayLike, *, radius: ArrayLike) -> tuple[Floats, Floats]:
        prediction = self.learner.predict(X)
        return prediction, prediction


def reference(case: Case, steps: ArrayLike) -> Floats:
    return np.asarray(case.amplitude * np.sin(2 * np.pi / PERIOD * np.asarray(steps)))


def run_trial(case: Case, knowledge: Knowledge, seed: np.random.SeedSequence) -> Trial:
    # Generators of their own, so that every controller and length meets the same noise.
    noise, search = map(np.random.default_rng, seed.generate_state(8).reshape(2, -1))
    errors = noise.uniform(-ERROR, ERROR, (case.steps + 1, STATES))
    if case.noise == "extreme":
        errors = np.copysign(ERROR, errors)
    wanted = reference(case, range(case.steps + HORIZON))

    learner = SlopeInterpolator(
        pendulum.slopes(case.slope_factor, case.slope_margin),
        noise_bound=pendulum.noise_bound(),
        input_noise_bound=case.input_noise_factor * MEASUREMENT_ERROR,
    )
    models: dict[Knowledge, BoundedModel] = {
        "bounds": learner,
        "true_model": TrueModel(),
        "prediction": Prediction(learner),
    }
    controller, doubt = Controller(case.limit, search), 0 if knowledge == "prediction" else ERROR

    # The first sample is one step of hanging at rest.
    states, decisions, point = [np.zeros(STATES)], [], np.append(errors[0], 0)
    for step in range(case.steps):
        measured = states[-1] + errors[step + 1]
        if (abs(point) + MEASUREMENT_ERROR <= pendulum.SLOPE_REGION).all():
            learner.partial_fit(point[None], measured[None])
        box, ahead = (measured - doubt, measured + doubt), wanted[step + 1 :][:HORIZON]
        try:
            decisions.append(controller.decide(models[knowledge], *box, ahead))
        except RefutedConstants:
            break
        torque = decisions[-1].plan[0]
        point = np.append(measured, torque)
        states.append(advance(np.append(states[-1], torque)))
    return Trial(np.array(states), decisions)
