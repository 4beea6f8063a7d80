from typing import Any, Self

import numpy as np
from pydantic import field_validator, model_validator

from liplearn.problems.signals import Signal, SignalChoice
from liplearn.problems.systems import SystemChoice
from liplearn.schema import Positive
from liplearn.simulation.autoregression import autoregression
from liplearn.simulation.excitation import STRETCH
from liplearn.studies.cases import Cost
from liplearn.studies.loop_cases import LoopCase, LoopStudy

MAX_FEATURES = 100
MAX_SECONDS = 10**5


class Case(LoopCase):
    DATA = {"input", "noise"}

    system: SystemChoice = SystemChoice.of("saturating")
    """`saturating` (options `lags`, `input_lags`, `outputs`), `cliff`, or `module:name`."""
    input: SignalChoice = SignalChoice.of("uniform")
    """`uniform` (option `bound`), `constant` (`value`), `sine` (`amplitude`, `frequency`),
    `step_response`, or `module:name`."""
    lipschitz_factor: Positive = 1.0
    """L, as a multiple of the system's best constant L* in the ∞-norm."""
    lacki: bool = False
    """Also run LACKI on the same samples."""

    def signal(self) -> Signal:
        return self.input.build()

    def features(self) -> int:
        return self.system.build().features

    def labels(self) -> dict[str, str | float]:
        system = self.system.build()
        return super().labels() | {
            "outputs": system.outputs,
            "lags": system.lags,
            "input_lags": system.input_lags,
            "best_lipschitz": float(system.lipschitz),
        }

    def cost(self, replicates: int) -> Cost:
        d, learners = self.features(), 1 + 2 * self.lacki
        per_search = min(2.5e-7 * 2**d, 1e-6 + 1e-10 * d * self.steps)
        megabytes = 2.5e-5 * (d + 1) * (learners * self.steps + 2 * STRETCH)
        seconds = self.steps * (1.5e-5 + replicates * learners * per_search)
        return Cost(1 + seconds, 300 + replicates * megabytes)

    @field_validator("system")
    @classmethod
    def _has_a_usable_size(cls, choice: SystemChoice) -> SystemChoice:
        system = choice.build()
        for name, least in {"outputs": 1, "inputs": 1, "lags": 1, "input_lags": 0}.items():
            size = getattr(system, name)
            if not isinstance(size, int) or size < least:
                raise ValueError(f"{name} must be a whole number, at least {least}")
        if system.features > MAX_FEATURES:
            raise ValueError(f"x has {system.features} entries, and the limit is {MAX_FEATURES}")
        return choice

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        try:
            self.labels()
            (samples,) = autoregression(self.system.build(), self.rehearsal())
        except Exception as error:  # a user's class can raise anything
            raise ValueError(f"system or input: a trial step failed: {error!r}") from error
        if not np.isfinite(samples.X).all():
            raise ValueError("system or input: the first steps are not finite")
        if self.role == "test" and self.lipschitz_factor < 1:
            raise ValueError("lipschitz_factor: a test needs at least 1")
        if self.cost(1).seconds > MAX_SECONDS:
            raise ValueError(
                f"steps: at d = {self.features()} a trial would take about "
                f"{self.cost(1).seconds:.0e} s, and the limit is {MAX_SECONDS:.0e} s"
            )
        return self


class Settings(LoopStudy[Case]):
    def grid(self) -> dict[str, Case]:
        constant = SignalChoice.of("constant")
        # At d = 4, a constant with room to spare halves the cost of a search.
        pair: dict[str, Any] = {
            "system": SystemChoice.of("saturating", outputs=2),
            "lipschitz_factor": 2,
        }
        return {
            "random": Case(regular_sampling=True),
            "constant": Case(input=constant, lacki=True),
            "cliff": Case(system=SystemChoice.of("cliff"), input=constant, lacki=True),
            "lags": Case(
                system=SystemChoice.of("saturating", lags=2, input_lags=1),
                input=SignalChoice.of("sine"),
            ),
            "two-outputs": Case(**pair, regular_sampling=True),
            "two-outputs-constant": Case(**pair, input=constant),
            "half-L": Case(role="control", lipschitz_factor=0.5, regular_sampling=True),
            # At d = 4 and half of L*, the error has not yet stalled after 10⁵ steps.
            "two-outputs-quarter-L": Case(
                role="control", system=pair["system"], lipschitz_factor=0.25, regular_sampling=True
            ),
        }
