import math
from functools import partial
from importlib import import_module
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import AfterValidator, Field, model_validator

from liplearn.estimators.losses import Loss, LossName
from liplearn.estimators.strategy import paper_schedule
from liplearn.problems.processes import Process, ProcessChoice
from liplearn.schema import Count, Positive
from liplearn.studies import cases
from liplearn.studies.cases import Cost, Replicates, Study

FIRST_SIZE = 2**8
CROSSING = 2**11  # the T at which the paper's schedule reaches the best constant, by default
LARGEST_ON_A_LINE = 2**18  # for the exact minimiser and the neighbours
# The exact minimiser's cost grows fast once a window holds several numbers.
LARGEST_EXACT_FIT = 2**12
BLOCKS = 8  # μ in Lemma 1
MIXING_REPLICATES = {"sine": 64, "step": 64, "two_lags": 16, "vector": 16, "sticky": 64}

PART_BOUNDS = [4, 16, 64, 256]
PART_BOUND = 64  # while T or the width varies
IDEAL_STEPS = 2**15  # of the network that stands for the best of its architecture

Forecaster = Literal[
    "paper",
    "power",
    "fixed",
    "unbounded",
    "spectral",
    "oracle",
    "oracle_power",
    "oracle_fixed",
    "linear",
    "neighbours",
]
USUAL: list[Forecaster] = ["paper", "power", "fixed", "unbounded", "oracle", "linear", "neighbours"]
SCHEDULES = {
    **dict.fromkeys(["paper", "spectral", "oracle", "best_in_class"], "paper"),
    **dict.fromkeys(["power", "oracle_power"], "power"),
    **dict.fromkeys(["fixed", "oracle_fixed", "best_fixed"], "fixed"),
}
EXACT = ["oracle", "oracle_power", "oracle_fixed"]
# On one core, for three layers of 32.
SECONDS_A_STEP = {"paper": 6e-5, "power": 6e-5, "fixed": 6e-5, "unbounded": 3e-5, "spectral": 2e-4}


def _power_of_two(size: int) -> int:
    if size.bit_count() != 1:
        raise ValueError("should be a power of two, since the strategy refits as the data double")
    return size


Size = Annotated[Count, Field(ge=4 * FIRST_SIZE, le=2**20), AfterValidator(_power_of_two)]
Steps = Annotated[Count, Field(ge=1, le=10**5)]


class Schedules(NamedTuple):
    """A case's bounds, with its defaults worked out."""

    dimension: int  # Lemma 3's m
    constant: float
    exponent: float
    fixed: float

    def bound(self, forecaster: str, size: int) -> float:
        return {
            "paper": paper_schedule(size, self.dimension, self.constant),
            "power": float(size**self.exponent),
            "fixed": self.fixed,
        }.get(SCHEDULES.get(forecaster, ""), math.inf)


class Point(NamedTuple):
    """Where the experiment `parts` splits the excess risk."""

    bound: int
    size: int
    width: int


class Case(cases.Case):
    """A process, either forecast under one loss or examined for how fast it mixes."""

    DATA = {"process"}

    replicates: Replicates = 6
    """Independent repetitions."""
    process: ProcessChoice = ProcessChoice.of("sine")
    """`sine`, `step`, `two_lags`, `vector`, `sparse`, `fading`, `sticky`, or `module:name`."""
    experiment: Literal["forecast", "parts", "mixing"] = "forecast"
    """`forecast` tests Theorem 2. `parts` splits a network's excess risk over L, T and width, and
    reads no schedule. `mixing` tests Lemmas 1 and 3, and reads none of the settings below."""
    loss: LossName = "absolute"
    """What the forecasters minimise, and are scored by."""
    quantile: Annotated[float, Field(gt=0, lt=1)] = 0.75
    """The level of the pinball loss."""
    forecasters: Annotated[list[Forecaster], Field(min_length=1)] = USUAL
    """Networks under the `paper`'s schedule, a `power` schedule, a `fixed` bound, or `unbounded`;
    a `spectral` network under the paper's schedule; the exact minimiser under the three schedules,
    as `oracle`, `oracle_power` and `oracle_fixed`; and the baselines `linear` and `neighbours`."""
    window: Annotated[Count, Field(ge=1)] | None = None
    """How many observations the forecasters see. By default, all that the process reads."""
    constant: Positive | None = None
    """c in the paper's schedule, L = c·(log T)^(1/(m+2)), where m counts a window and its outcome.
    By default L starts below the best constant and reaches it at T = 2048. Without one, c is 2."""
    exponent: Annotated[float, Field(gt=0, le=2)] | None = None
    """a in the power schedule, L = T^a. By default 1/(2 + the numbers in a window)."""
    fixed_factor: Positive = 0.5
    """The fixed bound, as a share of the best constant. Without one, the bound is `constant`."""
    max_size: Size = 2**14
    """The largest T. Fits are made at T = 256, 512 and so on."""
    steps: Steps = 600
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

    def schedules(self) -> Schedules:
        process = self.make_process()
        inputs = (self.window or process.window) * process.dimension
        best, m = process.best_constant(self.make_loss()), inputs + process.dimension
        crossing = best / paper_schedule(CROSSING, m, 1) if 0 < best < math.inf else 2.0
        constant = self.constant or crossing
        fixed = self.fixed_factor * best if best < math.inf else constant
        return Schedules(m, constant, self.exponent or 1 / (inputs + 2), fixed)

    def sweeps(self) -> dict[str, list[Point]]:
        """For `parts`: the points along each axis, with the other two held."""
        centre = Point(PART_BOUND, self.max_size, self.width)
        widths = sorted({-(-self.width // share) for share in (8, 4, 2, 1)})
        return {
            "bound": [centre._replace(bound=bound) for bound in PART_BOUNDS],
            "size": [centre._replace(size=size) for size in self.sizes()[::-2][::-1]],
            "width": [centre._replace(width=width) for width in widths],
        }

    def labels(self) -> dict[str, str | float]:
        process, schedules = self.make_process(), self.schedules()
        return super().labels() | {
            "inputs": process.inputs,
            "mixing": process.mixing,
            "best_lipschitz": float(process.best_constant(self.make_loss())),
            "memory": process.window,
            "window": self.window or process.window,
            "constant": schedules.constant,
            "exponent": schedules.exponent,
        }

    def cost(self, replicates: int) -> Cost:
        process = self.make_process()
        if self.experiment == "mixing":
            return Cost(2 + (0.05 if process.inputs == 1 else 0.3) * replicates, 300)
        megabytes = 550 + self.max_size * (200 + 24 * process.inputs) / 2**20
        path = 1.2e-5 * self.max_size + 0.1 * process.inputs**0.5
        if self.experiment == "parts":
            points = {point for sweep in self.sweeps().values() for point in sweep}
            steps = sum(self._weight(each.width) * self.steps_at(each.size) for each in points)
            steps += IDEAL_STEPS * sum(
                self._weight(width) for _, width in {(each.bound, each.width) for each in points}
            )
            exact = len(PART_BOUNDS) * (0.1 + 1e-5 * self.max_size)
            each = path + exact + SECONDS_A_STEP["paper"] * steps
            return Cost(10 + replicates * each, megabytes + 150)
        a_step = sum(SECONDS_A_STEP.get(name, 0) for name in self.forecasters)
        training = a_step * self._weight(self.width) * sum(map(self.steps_at, self.sizes()))
        scoring = len(self.forecasters) * (0.1 + 4e-6 * self.max_size)
        capped = min(self.max_size, LARGEST_ON_A_LINE)
        an_exact_fit = 1.5e-5 * capped if process.inputs == 1 else 1.0
        others = an_exact_fit * len(set(EXACT) & set(self.forecasters))
        others += 4e-7 * capped**1.5 * ("neighbours" in self.forecasters)
        return Cost(5 + replicates * (path + training + scoring + others), megabytes)

    def _weight(self, width: int) -> float:
        """The time of a step, over that of three layers of 32."""
        return self.depth / 3 * (0.3 + 0.3 * width / 32 + 0.4 * (width / 32) ** 2)

    @model_validator(mode="after")
    def _can_be_built(self) -> Self:
        process = self.make_process()
        if self.process.module:
            process.check(self.make_loss())
        if self.schedules().fixed == 0 and "fixed" in map(SCHEDULES.get, self.forecasters):
            raise ValueError("forecasters: no `fixed` bound is too small for a constant forecast")
        if len(set(self.forecasters)) < len(self.forecasters):
            raise ValueError("forecasters: each may be named only once")
        if (
            self.experiment == "forecast"
            and process.dimension > 1
            and set(self.forecasters) <= {*EXACT}
        ):
            raise ValueError(
                "forecasters: the oracle needs a scalar process, and no other is named"
            )
        if (self.window or 0) > process.window:
            raise ValueError(f"window: the process reads only {process.window} observations")
        if self.experiment == "parts" and (process.inputs, self.loss) != (1, "squared"):
            raise ValueError("experiment: `parts` needs squared loss and a window of one number")
        if self.experiment == "parts" and self.max_size > LARGEST_ON_A_LINE:
            raise ValueError(f"max_size: `parts` needs exact fits, of at most {LARGEST_ON_A_LINE}")
        return self


class Settings(Study[Case]):
    RESERVED = [
        "*-mixing",
        "sine-absolute",
        "sine-pinball",
        "*-squared",
        "step-absolute",
        "two_lags-*",
        "vector-*",
        "sticky-*",
    ]

    max_size: Size | None = None
    """The largest T of every case, but a named one that has its own. `parts` stops at 2^18."""
    steps: Steps | None = None
    """Training steps at T = 256, likewise."""

    def grid(self) -> dict[str, Case]:
        def case(process: str, forecasters: str = "paper", **settings: Any) -> Case:
            return Case.model_validate(
                {"process": process, "forecasters": forecasters.split(), **settings}
            )

        step = partial(case, "step", loss="squared", max_size=2**15)
        fixed = partial(case, "sine", "fixed oracle_fixed")
        fading = partial(case, "fading", loss="squared", constant=1, replicates=4)
        return {
            "sine-absolute": case("sine", "paper oracle unbounded linear neighbours"),
            "sine-pinball": case("sine", "paper oracle", loss="pinball"),
            "sine-squared": case("sine", "paper oracle", loss="squared"),
            "sine-spectral": case("sine", "spectral", replicates=4),
            "sine-frozen": fixed(fixed_factor=0.72, max_size=2**16),
            "sine-ample": fixed(fixed_factor=1.1),
            "two_lags-absolute": case("two_lags", "paper oracle"),
            "vector-absolute": case("vector"),
            "sparse-absolute": case("sparse", "paper unbounded"),
            "sticky-absolute": case("sticky", "paper oracle"),
            "step-absolute": case("step", "paper oracle power oracle_fixed"),
            "step-squared": step("paper oracle unbounded oracle_fixed", replicates=8),
            "step-power0.2": step("oracle_power", exponent=0.2),
            "step-power0.33": step("power oracle_power"),
            "step-power0.5": step("oracle_power", exponent=0.5),
            "step-power0.75": step("oracle_power", exponent=0.75),
            "step-power1": step("power oracle_power", exponent=1),
            "step-parts": step(experiment="parts", replicates=4, max_size=2**16),
            **{f"fading-window{window}": fading(window=window) for window in (1, 2, 4, 8)},
            **{
                f"{name}-mixing": Case(
                    process=ProcessChoice.of(name), experiment="mixing", replicates=replicates
                )
                for name, replicates in MIXING_REPLICATES.items()
            },
        }

    def spare(self) -> list[str]:
        return ["sine-squared", "sine-spectral", "step-absolute", "vector-mixing"]

    def overrides(self, case: Case) -> dict[str, object]:
        given = self.model_dump(include={"max_size", "steps"}, exclude_none=True)
        if case.experiment == "parts" and self.max_size:
            given["max_size"] = min(self.max_size, LARGEST_ON_A_LINE)
        return super().overrides(case) | ({} if case.experiment == "mixing" else given)

    def check_requirements(self) -> None:
        try:
            import_module("liplearn.neural")
        except ModuleNotFoundError as error:
            raise ValueError(f"{error}, or leave universality out of `studies`.") from error
