"""The settings that the studies of learning along a trajectory share."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Annotated, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from liplearn.problems.choice import Choice
from liplearn.problems.noise import NoiseChoice
from liplearn.problems.signals import Signal
from liplearn.schema import Count
from liplearn.simulation.excitation import STRETCH, Excitation
from liplearn.simulation.sizes import recorded_sizes
from liplearn.studies.cases import Case, Replicates, Study

Steps = Annotated[Count, Field(ge=STRETCH, le=10**7)]
SHORT = 30_000  # steps, for built-in cases that are costly or that settle early


def recorded_steps(last: int) -> list[int]:
    return recorded_sizes(10, last, per_decade=4)


class LoopCase(Case):
    UNREAD = {"regular_sampling"}

    replicates: Replicates = 30
    """Independent trials."""
    steps: Steps = 10**5
    """The length of a trial. Errors are recorded from step 10 up to it."""
    noise: NoiseChoice = NoiseChoice.of("power")
    """A bounded law, for each output: `power` (options `bound`, `eta`), `truncated_gaussian`,
    `two_point`, `asymmetric`, or `module:name`."""
    regular_sampling: bool = False
    """State that the learner's inputs meet Definition 10, so that the rate is judged too."""

    @abstractmethod
    def signal(self) -> Signal:
        """What drives the loop."""

    @abstractmethod
    def features(self) -> int:
        """d, the dimension of the learner's inputs."""

    def excitation(self, seeds: Sequence[np.random.SeedSequence], steps: int) -> Excitation:
        return Excitation(self.signal(), self.noise.build(), seeds, steps)

    def rehearsal(self) -> Excitation:
        """A few steps of a few runs, on which a user's class can fail before any job starts."""
        return self.excitation(np.random.SeedSequence(0).spawn(5), steps=3)

    def noise_width(self) -> float:
        noise = self.noise.build()
        return noise.high - noise.low

    def sizes(self) -> list[int]:
        return recorded_steps(self.steps)

    def labels(self) -> dict[str, str | float]:
        exponent = 1 / (self.features() + self.noise.build().eta)
        return super().labels() | {
            "d": self.features(),
            "exponent": exponent,
            "noise_width": self.noise_width(),
        }

    @field_validator("*")
    @classmethod
    def _can_be_made(cls, value: object) -> object:
        if isinstance(value, Choice):
            value.build()
        return value

    @model_validator(mode="after")
    def _can_be_judged(self) -> Self:
        if not self.noise.build().is_bounded:
            raise ValueError("noise: it must be bounded")
        if not self.signal().is_random and self.regular_sampling:
            raise ValueError("regular_sampling: Definition 10 needs a random signal")
        return self


class LoopStudy[L: LoopCase](Study[L]):
    steps: Steps | None = None
    """For every case, but a named one that has its own."""

    def overrides(self, case: L) -> dict[str, object]:
        return super().overrides(case) | ({"steps": self.steps} if self.steps else {})
