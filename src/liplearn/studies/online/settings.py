from typing import Any, Self

import numpy as np
from pydantic import field_validator, model_validator

from liplearn.problems.noise import NoiseChoice, TwoPoint
from liplearn.problems.signals import Constant, Signal, SignalChoice
from liplearn.problems.systems import MAX_HORIZON, SystemChoice, Tent
from liplearn.schema import Positive
from liplearn.simulation.autoregression import autoregression
from liplearn.simulation.excitation import STRETCH
from liplearn.studies.cases import Cost
from liplearn.studies.loop_cases import SHORT, LoopCase, LoopStudy, recorded_steps
from liplearn.theory.online import nearest_neighbour_error

MAX_FEATURES = 100
MAX_SECONDS = 10**5
HORIZONS = recorded_steps(MAX_HORIZON)


class Case(LoopCase):
    DATA = {"input", "noise"}

    system: SystemChoice = SystemChoice.of("saturating")
    """`saturating` (options `lags`, `input_lags`, `outputs`), `cliff`, `tent` (`horizon`,
    `noisy_state`), or `module:name`."""
    input: SignalChoice = SignalChoice.of("uniform")
    """`uniform` (option `bound`), `constant` (`value`), `sine` (`amplitude`, `frequency`),
    `step_response`, or `module:name`."""
    lipschitz_factor: Positive = 1.0
    """L, as a multiple of the system's best constant L* in the ∞-norm."""
    lacki: bool = False
    """Also run LACKI on the same samples."""
    allowance_factor: Positive = 1.0
    """LACKI's λ, as a multiple of the width of the noise. If it is not 1, only LACKI is judged."""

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
            "noisy_state": system.noisy_state if isinstance(system, Tent) else True,
            "neighbour_error": system.outputs * nearest_neighbour_error(self.noise.build()),
        }

    def cost(self, replicates: int) -> Cost:
        d, learners = self.features(), 1 + 2 * self.lacki
        per_search = min(2.5e-7 * 2**d, 1e-6 + 1e-10 * d * self.steps)
        megabytes = 2.5e-5 * (d + 1) * (learners * self.steps + 2 * STRETCH)
        seconds = self.steps * (1.5e-5 + replicates * learners * per_search)
        if isinstance(self.system.build(), Tent):
            seconds += 6e-7 * replicates * len(HORIZONS) * MAX_HORIZON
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
        if self.allowance_factor != 1 and not self.lacki:
            raise ValueError("allowance_factor: only LACKI has one, so it needs lacki: true")
        if self.role == "test" and self.allowance_factor != 1:
            raise ValueError("allowance_factor: a test needs 1")
        if isinstance(self.system.build(), Tent):
            noise = self.noise.build()
            if not isinstance(noise, TwoPoint) or noise.high != 0.5:
                raise ValueError("noise: a tent needs two_point, with the bound 0.5")
            if not isinstance(self.signal(), Constant):
                raise ValueError("input: a tent needs constant")
        if self.cost(1).seconds > MAX_SECONDS:
            raise ValueError(
                f"steps: at d = {self.features()} a trial would take about "
                f"{self.cost(1).seconds:.0e} s, and the limit is {MAX_SECONDS:.0e} s"
            )
        return self


class Settings(LoopStudy[Case]):
    RESERVED = ["random", "*constant", "cliff", "lags", "two-outputs", "half-L", "*quarter-L"]

    def grid(self) -> dict[str, Case]:
        def exploring(**changes: Any) -> Case:
            return Case(regular_sampling=True, **changes)

        def miss(**changes: Any) -> Case:
            return exploring(role="control", replicates=8, **changes)

        def tent(noisy_state: bool) -> Case:
            return Case(
                role="counterexample",
                system=SystemChoice.of("tent", noisy_state=noisy_state),
                input=constant,
                noise=NoiseChoice.of("two_point"),
                steps=1000,
                replicates=200,  # each gives one error at each horizon, and no window of them
            )

        constant, pair = SignalChoice.of("constant"), SystemChoice.of("saturating", outputs=2)
        return {
            "random": exploring(),
            "random-1.1L": exploring(lipschitz_factor=1.1, lacki=True, replicates=12, steps=SHORT),
            "eta0.5": exploring(noise=NoiseChoice.of("power", eta=0.5), replicates=12),
            # This noise has no density at its bounds, so the state cannot meet Definition 10.
            "eta2": Case(noise=NoiseChoice.of("power", eta=2), input=constant),
            "constant": Case(input=constant, lacki=True),
            "cliff": Case(system=SystemChoice.of("cliff"), input=constant, lacki=True, steps=SHORT),
            "lags": Case(
                system=SystemChoice.of("saturating", lags=2, input_lags=1),
                input=SignalChoice.of("sine"),
                steps=SHORT,
            ),
            # At d = 4, a constant with room to spare halves the cost of a search.
            "two-outputs": exploring(system=pair, lipschitz_factor=2, replicates=12),
            "two-outputs-constant": Case(system=pair, lipschitz_factor=2, input=constant),
            "tent": tent(noisy_state=True),
            "tent-observed": tent(noisy_state=False),
            "0.75L": miss(lipschitz_factor=0.75),
            "two-outputs-half-L": miss(system=pair, lipschitz_factor=0.5),
            "0.9lambda": miss(lacki=True, allowance_factor=0.9, steps=SHORT),
            "1.1lambda": miss(lacki=True, allowance_factor=1.1, steps=SHORT),
            "half-lambda": miss(lacki=True, allowance_factor=0.5, steps=SHORT),
            "half-L": exploring(role="control", lipschitz_factor=0.5),
            "two-outputs-quarter-L": exploring(role="control", system=pair, lipschitz_factor=0.25),
        }

    def spare(self) -> list[str]:
        return ["constant", "two-outputs-constant", "half-L", "two-outputs-quarter-L"]
