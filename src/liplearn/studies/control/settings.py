import math
from typing import Annotated, Any, Literal, Self, get_args

import numpy as np
from pydantic import Field, field_validator, model_validator

from liplearn.problems.noise import NoiseChoice
from liplearn.problems.plants import PlantChoice
from liplearn.problems.signals import Signal, SignalChoice
from liplearn.schema import Positive
from liplearn.simulation.closed_loop import closed_loop, no_learning, planned
from liplearn.simulation.excitation import STRETCH
from liplearn.simulation.regularity import cells_per_axis
from liplearn.studies.cases import Cost
from liplearn.studies.loop_cases import SHORT, LoopCase, LoopStudy

Learner = Literal["interpolation", "lacki", "true_dynamics", "no_learning"]
AT_REST = 1e-9
MOST_WATCHED = 100 * STRETCH
SECTION_6_1: dict[str, Any] = {
    "plant": PlantChoice.of("pendulum"),
    "reference": SignalChoice.of("constant", value=2 * math.pi),
    "noise": NoiseChoice.of("power", bound=2.0),
    "lipschitz": 11,
}


class Case(LoopCase):
    DATA = {"reference", "noise"}
    UNREAD = LoopCase.UNREAD | {"control_limit"}

    plant: PlantChoice = PlantChoice.of("pendulum")
    """`pendulum`, `pendulum_as_printed`, `wing_rock` (each with the options `k1`, `k2`),
    `contraction`, `rotors` (each with `contraction`, `offset`), or `module:name`."""
    reference: SignalChoice = SignalChoice.of("constant", value=1.0)
    """The position to follow: `constant` (option `value`), `sine` (`amplitude`, `frequency`),
    `step_response` (`value`, `frequency`, `damping`), `uniform` (`bound`), or `module:name`."""
    lipschitz: Positive | None = None
    """L, in the Euclidean metric. By default, the plant's own constant."""
    learners: Annotated[list[Learner], Field(min_length=1)] = list(get_args(Learner))
    """The models that the law is run with, on the same noise. `interpolation` must be one."""
    control_limit: Positive = 100.0
    """The size that no component of the control may pass, for the law to count as bounded."""

    def signal(self) -> Signal:
        return self.reference.build()

    def features(self) -> int:
        return len(self.plant.build().start)

    def constant(self) -> float:
        return self.lipschitz or self.plant.build().lipschitz

    def is_figure_4(self) -> bool:
        return all(getattr(self, key) == value for key, value in SECTION_6_1.items())

    def needs_learning(self) -> bool:
        """Whether there is any drift to cancel, once the state follows the reference."""
        plant, excitation = self.plant.build(), self.excitation(self.rehearsal().seeds, STRETCH)
        references, _, _ = next(planned(plant, excitation))
        states = references[STRETCH // 2 :].swapaxes(0, 1) - plant.fixed_point()[:, None, None]
        return bool(abs(plant.drift(states)).max() > AT_REST)

    def watched_steps(self) -> int:
        """How many of the last steps Definition 10 is measured on. Too few would tell nothing."""
        steps = min(9 * self.steps // 10, MOST_WATCHED) // STRETCH * STRETCH
        can_tell = cells_per_axis(max(steps - STRETCH, 0), self.features())  # the last may be short
        return steps if can_tell and self.signal().is_random else 0

    def labels(self) -> dict[str, str | float]:
        plant = self.plant.build()
        return super().labels() | {
            "lipschitz": self.constant(),
            "plant_lipschitz": float(plant.lipschitz),
            "region": float(plant.region),
            "contraction": float(plant.contraction),
            "fixed_point": float(abs(plant.fixed_point()).sum()),
            "theorem": "Corollary 21" if plant.is_linear else "Theorem 19",
            "needs_learning": self.needs_learning(),
            "is_figure_4": self.is_figure_4(),
        }

    def cost(self, replicates: int) -> Cost:
        plant = self.plant.build()
        per_search = 1e-7 * self.steps ** (0.33 if self.signal().is_random else 0.13)
        searches = 1 + 4 * ("lacki" in self.learners)
        per_step = 3e-5 + replicates * searches * per_search * plant.outputs
        row = 8e-6 * (self.features() + plant.outputs)
        megabytes = row * (4 * self.steps + 10 * STRETCH * len(self.learners))
        megabytes += 16e-6 * self.features() * self.watched_steps()
        return Cost(1 + self.steps * per_step, 300 + replicates * megabytes)

    @field_validator("learners")
    @classmethod
    def _interpolation_first(cls, learners: list[Learner]) -> list[Learner]:
        if "interpolation" not in learners:
            raise ValueError("it must include interpolation")
        return [learner for learner in get_args(Learner) if learner in learners]

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        plant = self.plant.build()
        try:
            self.labels()
            (stretch,) = closed_loop(plant, [no_learning] * 3, self.rehearsal())
            residuals = stretch.residuals(plant)
        except Exception as error:  # a user's class can raise anything
            raise ValueError(f"plant or reference: a trial step failed: {error!r}") from error
        if not np.isfinite(residuals).all():
            raise ValueError("plant or reference: the first steps are not finite")
        if self.role == "test" and self.constant() < plant.lipschitz:
            raise ValueError(f"lipschitz: a test needs at least the plant's {plant.lipschitz:.4g}")
        if self.role == "test" and not plant.contraction < 1:
            raise ValueError(
                f"role: the error dynamics grow by {plant.contraction:.4g} a step, so this "
                "cannot be a test"
            )
        return self


class Settings(LoopStudy[Case]):
    RESERVED = [
        "pendulum",
        "pendulum-horizontal",
        "pendulum-sine",
        "pendulum-as-printed",
        "pendulum-unstable",
        "wing-rock",
        "contraction-*",
    ]

    def grid(self) -> dict[str, Case]:
        def pendulum(**changes: Any) -> Case:
            return Case.model_validate(SECTION_6_1 | {"steps": SHORT} | changes)

        def contraction(offset: float = 0.0, **changes: Any) -> Case:
            plant = PlantChoice.of("contraction", offset=offset)
            # The law keeps |u| within |ξ| + |φ| + |f| + ē = 1 + (offset + ½) + 2 + ½.
            return Case(plant=plant, lipschitz=3, control_limit=4 + offset, **changes)

        def rotors(**changes: Any) -> Case:
            usual: dict[str, Any] = {
                "lipschitz": 3,
                "replicates": 12,
                "learners": ["interpolation"],
            }
            plant, reference = PlantChoice.of("rotors"), SignalChoice.of("uniform", bound=math.pi)
            return Case(plant=plant, reference=reference, regular_sampling=True, **usual | changes)

        best = PlantChoice.of("rotors").build().lipschitz
        horizontal = SignalChoice.of("constant", value=math.pi / 2)
        # LACKI keeps every sample, so where the state keeps moving it costs several times the rest.
        without_lacki = ["interpolation", "true_dynamics", "no_learning"]
        return {
            "pendulum": Case(**SECTION_6_1),
            "pendulum-horizontal": pendulum(reference=horizontal),
            "pendulum-sine": pendulum(reference=SignalChoice.of("sine"), learners=without_lacki),
            "wing-rock": Case(
                plant=PlantChoice.of("wing_rock"),
                reference=SignalChoice.of("step_response"),
                noise=NoiseChoice.of("power", bound=0.2),
                lipschitz=5,
                steps=SHORT,
            ),
            "contraction-offset": contraction(offset=0.25, steps=SHORT),
            # Its state has blurred edges, so it shows that the measure of Definition 10 can fail.
            "contraction-random": contraction(
                reference=SignalChoice.of("uniform"), learners=without_lacki, replicates=12
            ),
            "rotors": rotors(learners=without_lacki),
            "rotors-eta2": rotors(noise=NoiseChoice.of("power", eta=2)),
            "rotors-1.1L": rotors(
                lipschitz=1.1 * best, learners=["interpolation", "lacki"], steps=SHORT
            ),
            "rotors-0.9L": rotors(role="control", lipschitz=0.9 * best, steps=SHORT),
            "pendulum-half-L": pendulum(
                role="control",
                reference=horizontal,
                lipschitz=PlantChoice.of("pendulum").build().lipschitz / 2,
                learners=["interpolation"],
            ),
            "pendulum-as-printed": pendulum(
                role="control",
                plant=PlantChoice.of("pendulum_as_printed"),
                learners=["interpolation"],
            ),
            "pendulum-unstable": pendulum(
                role="control",
                plant=PlantChoice.of("pendulum", k1=20.0),
                reference=horizontal,
                learners=["interpolation", "true_dynamics"],
            ),
        }
