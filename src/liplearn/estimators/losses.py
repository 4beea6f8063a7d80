"""The convex losses that forecasts are fitted to and scored by."""

from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal, get_args

LossName = Literal["absolute", "pinball", "squared"]


@dataclass(frozen=True)
class Loss:
    """A loss of the residual, outcome minus forecast. Only `pinball` reads `quantile`.

    >>> Loss("pinball", 0.75)(2.0), Loss("pinball", 0.75)(-2.0)
    (1.5, 0.5)
    """

    name: LossName = "absolute"
    quantile: float = 0.5

    def __post_init__(self) -> None:
        if self.name not in get_args(LossName):
            raise ValueError(f"loss must be one of {get_args(LossName)}, not {self.name!r}")
        if not (isinstance(self.quantile, Real) and 0 < self.quantile < 1):
            raise ValueError(f"quantile must lie strictly between 0 and 1, not {self.quantile!r}")

    @property
    def level(self) -> float:
        """The quantile that minimises an absolute or pinball loss."""
        return self.quantile if self.name == "pinball" else 0.5

    def __call__(self, residual: Any) -> Any:
        """Elementwise, on NumPy and JAX arrays alike."""
        return self.expected(residual, abs(residual), residual**2)

    def expected(self, mean: Any, mean_absolute: Any, mean_square: Any) -> Any:
        """The expected loss of a random residual r, from E r, E|r| and E r²."""
        if self.name == "squared":
            return mean_square
        if self.name == "absolute":
            return mean_absolute
        return mean_absolute / 2 + (self.quantile - 0.5) * mean
