from importlib import import_module
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import AfterValidator, Field, model_validator

from liplearn.estimators.losses import Loss, LossName
from liplearn.problems.processes import Process, ProcessChoice
from liplearn.schema import Count, Positive
from liplearn.studies import cases
from liplearn.studies.cases import Cost, Replicates, Study

FIRST_SIZE = 2**8
# The exact minimiser's cost grows fast once a window holds several numbers.
LARGEST_EXACT_FIT = 2**12
BLOCKS = 8  # μ in Lemma 1

Forecaster: TypeAlias = Literal[
    "paper", "power", "fixed", "unbounded", "spectral", "oracle", "linear", "neighbours"
]
USUAL: list[Forecaster] = ["paper", "power", "fixed", "unbounded", "oracle", "linear", "neighbours"]
ON_SCHEDULE = ["paper", "spectral", "oracle", "best_in_class"]  # under the paper's bound
# On one core, for three layers of 32.
SECONDS_A_STEP = {"paper": 7e-5, "power": 7e-5, "fixed": 7e-5, "unbounded": 2e-5, "spectral": 2e-4}


def _power_of_two(size: int) -> int:
    if size.bit_count() != 1:
        raise ValueError("should be a power of two, since the strategy refits as the data double")
    return size


Size = Annotated[Count, Field(ge=4 * FIRST_SIZE, le=2**18), AfterValidator(_power_of_two)]
Steps = Annotated[Count, Field(ge=1, le=10**5)]


class Case(cases.Case):
    """A process, either forecast under one loss or examined for how fast it mixes."""

    DATA = {"process"}

    replicates: Replicates = 6
    """Independent repetitions."""
    process: ProcessChoice = ProcessChoice.of("sine")
    """`sine`, `step`, `two_lags`, `vector`, `sticky`, or `module:name`."""
    experiment: Literal["forecast", "mixing"] = "forecast"
    """`forecast` tests Theorem 2 and Lemma 2. `mixing` tests Lemmas 1 and 3, and reads none of
    the settings below."""
    loss: LossName = "absolute"
    """What the forecasters minimise, and are scored by."""
    quantile: Annotated[float, Field(gt=0, lt=1)] = 0.75
    """The level of the pinball loss."""
    forecasters: Annotated[list[Forecaster], Field(min_length=1)] = USUAL
    """Networks under the `paper`'s schedule, a `power` schedule, a `fixed` bound that is too
    small, or `unbounded`; under the paper's schedule, a `spectral` network and the exact `oracle`;
    and the baselines `linear` and `neighbours`."""
    constant: Positive = 2.0
    """c in the paper's schedule, L = c·(log T)^(1/(m+2))."""
    max_size: Size = 2**14
    """The largest T. Fits are made at T = 256, 512 and so on."""
    steps: Steps = 800
    """Training steps at T = 256. They grow like √T."""
    width: Annotated[Count, Field(ge=1, le=512)] = 32
    """The size of each hidden layer."""
    depth: Annotated[Count, Field(ge=1, le=16)] = 3
    """The number of hidden layers."""

    def make_process(self) -> Process:
        return self.process.build()

    def make_loss(self) -> Loss:
        return Loss(self.loss, self.quantile)

    def sizes(self) -> list[int]:
        return [FIRST_SIZE << k for k in range((self.max_size // FIRST_SIZE).bit_length())]

    def steps_at(self, size: int) -> int:
        return round(self.steps * float((size / FIRST_SIZE) ** 0.5))

    def labels(self) -> dict[str, str | float]:
        process = self.make_process()
        return super().labels() | {
            "inputs": process.inputs,
            "mixing": process.mixing,
            "best_lipschitz": float(process.best_constant(self.make_loss())),
        }

    def cost(self, replicates: int) -> Cost:
        if self.experiment == "mixing":
            return Cost(2 + 0.15 * replicates, 300)
        a_step = sum(SECONDS_A_STEP.get(name, 0) for name in self.forecasters)
        a_step *= max(1, self.depth / 3) * max(1, self.width / 32) ** 2
        training = a_step * sum(map(self.steps_at, self.sizes()))
        others = 1.2 * (self.max_size / 2**14) ** 1.4
        return Cost(4 + replicates * (training + others), 700 + self.max_size / 2**8)

    @model_validator(mode="after")
    def _can_be_built(self) -> Self:
        if self.process.module:
            self.make_process().check(self.make_loss())
        if self.labels()["best_lipschitz"] == 0 and "fixed" in self.forecasters:
            raise ValueError("forecasters: no `fixed` bound is too small for a constant forecast")
        if len(set(self.forecasters)) < len(self.forecasters):
            raise ValueError("forecasters: each may be named only once")
        return self


class Settings(Study[Case]):
    max_size: Size | None = None
    """The largest T of every case, but a named one that has its own."""
    steps: Steps | None = None
    """Training steps at T = 256, likewise."""

    def grid(self) -> dict[str, Case]:
        processes = {name: ProcessChoice.of(name) for name in ProcessChoice.BUILT_IN}
        return {
            **{f"{name}-absolute": Case(process=process) for name, process in processes.items()},
            "sine-absolute": Case(forecasters=[*USUAL, "spectral"]),
            "sine-pinball": Case(loss="pinball"),
            "sine-squared": Case(loss="squared"),
            "step-squared": Case(process=processes["step"], loss="squared"),
            **{
                f"{name}-mixing": Case(process=process, experiment="mixing", replicates=32)
                for name, process in processes.items()
            },
        }

    def overrides(self, case: Case) -> dict[str, object]:
        given = self.model_dump(include={"max_size", "steps"}, exclude_none=True)
        return super().overrides(case) | (given if case.experiment == "forecast" else {})

    def check_requirements(self) -> None:
        try:
            import_module("liplearn.neural")
        except ModuleNotFoundError as error:
            raise ValueError(f"{error}, or leave universality out of `studies`.") from error
