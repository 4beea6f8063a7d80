from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, field_validator, model_validator

from liplearn.schema import Count, Positive
from liplearn.studies import cases
from liplearn.studies.cases import Cost, Replicates, Study

PERIOD = 40  # steps of the reference. It is the pendulum's own, or the motor could not follow.
Knowledge = Literal["bounds", "true_model", "prediction"]
Steps = Annotated[Count, Field(ge=2 * PERIOD, le=10**5, multiple_of=PERIOD)]
Samples = Annotated[Count, Field(ge=1000, le=10**7)]
Share = Annotated[float, Field(ge=0, le=10)]
READ_BY = {
    "pendulum": {
        "steps", "controllers", "limit", "amplitude", "noise",
        "slope_factor", "slope_margin", "input_noise_factor",
    },
    "floor": {"max_n", "lipschitz", "sigma", "arm"},
}  # fmt: skip


class Case(cases.Case):
    DATA = {"experiment"}

    replicates: Replicates = 12
    """Independent trials."""
    experiment: Literal["pendulum", "floor"] = "pendulum"
    """`pendulum` runs the controller. `floor` fits a V from noisy inputs, and reads only `max_n`,
    `lipschitz`, `sigma` and `arm`."""
    steps: Steps = 640
    """The length of a trial, in whole periods of 40 steps. Each step adds a sample."""
    controllers: Annotated[list[Knowledge], Field(min_length=1)] = ["bounds"]
    """What the controller plans with, on the same noise: the learned `bounds`, which must be one,
    the `true_model`, or the learned `prediction` alone."""
    limit: Annotated[float, Field(ge=0.01, le=0.9)] = 0.4
    """The constraint on the size of the angle, in radians."""
    amplitude: Annotated[float, Field(gt=0, le=1)] = 0.5
    """Of the sine that the angle should follow. Above `limit`, the controller without bounds is a
    control. It may still lack the torque to reach the limit."""
    noise: Literal["uniform", "extreme"] = "uniform"
    """The law of the measurement errors. `extreme` puts each at one of its two bounds."""
    slope_factor: Share = 1.0
    """The width of each slope's range, as a multiple of the true one."""
    slope_margin: Share = 0.0
    """Widens each range at both ends, by this share of the largest slope of the state's change."""
    input_noise_factor: Share = 1.0
    """The learner's `input_noise_bound`, as a multiple of the true one."""
    max_n: Samples = 300_000
    """The largest sample size."""
    lipschitz: Annotated[Positive, Field(ge=1e-3, le=1e3)] = 2.0
    """L*, the slope of the V, which the interpolator is given."""
    sigma: Annotated[float, Field(ge=1e-3, le=0.25)] = 0.05
    """σ, the largest error of an input."""
    arm: Annotated[Positive, Field(le=0.5)] = 0.5
    """The length of each arm of the V. Beyond them the target is flat."""

    def labels(self) -> dict[str, str | float]:
        return {key: value for key, value in super().labels().items() if key not in self._unused()}

    def cost(self, replicates: int) -> Cost:
        if self.experiment == "floor":
            return Cost(2 + replicates * 3e-7 * self.max_n, 300 + 7e-5 * self.max_n)
        seconds = 1e-3 * (1 + (self.steps / 1e4) ** 0.5) * self.steps * len(self.controllers)
        return Cost(2 + replicates * seconds, 300 + 2e-3 * self.steps)

    def _unused(self) -> set[str]:
        return READ_BY["floor" if self.experiment == "pendulum" else "pendulum"]

    @field_validator("controllers")
    @classmethod
    def _bounds_first(cls, controllers: list[Knowledge]) -> list[Knowledge]:
        if "bounds" not in controllers:
            raise ValueError("it must include bounds")
        return [name for name in get_args(Knowledge) if name in controllers]

    @model_validator(mode="after")
    def _can_be_judged(self) -> Self:
        for key in sorted(self._unused()):
            if getattr(self, key) != type(self).model_fields[key].default:
                raise ValueError(f"{key}: the experiment {self.experiment} does not read it")
        broken = {
            "slope_factor is below 1": self.slope_factor < 1,
            "input_noise_factor is below 1": self.input_noise_factor < 1,
            "arm is not above sigma": self.arm <= self.sigma,
        }
        for reason, is_broken in broken.items():
            if is_broken and self.role == "test":
                raise ValueError(f"role: {reason}, so this cannot be a test")
        return self


class Settings(Study[Case]):
    steps: Steps | None = None
    """For every case of the pendulum, but a named one that has its own."""
    max_n: Samples | None = None
    """Likewise, for every case of the floor."""

    def overrides(self, case: Case) -> dict[str, object]:
        sizes = {"steps": self.steps, "max_n": self.max_n}
        return super().overrides(case) | {
            key: size for key, size in sizes.items() if size and key in READ_BY[case.experiment]
        }

    def grid(self) -> dict[str, Case]:
        grid: dict[str, dict[str, Any]] = {
            "pendulum": {"controllers": get_args(Knowledge)},
            "extreme-noise": {"noise": "extreme"},
            "slopes-10pc": {"slope_margin": 0.1},
            "slopes-50pc": {"slope_margin": 0.5},
            "slopes-100pc": {"slope_margin": 1},
            "exact-inputs": {"role": "control", "input_noise_factor": 0},
            "half-input-noise": {"role": "control", "input_noise_factor": 0.5},
            "narrow-slopes": {"role": "control", "slope_factor": 0.5},
            "floor": {"experiment": "floor"},
            "floor-steep": {"experiment": "floor", "lipschitz": 8, "sigma": 0.025},
            "floor-short-arms": {"experiment": "floor", "role": "control", "arm": 0.035},
        }
        return {name: Case.model_validate(settings) for name, settings in grid.items()}
