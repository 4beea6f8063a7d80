from numpy.typing import ArrayLike

from liplearn.arrays import Floats

class Learners:
    @property
    def lipschitz(self) -> Floats: ...
    def __init__(
        self,
        lipschitz: ArrayLike,
        scale: Floats,
        p: float,
        alpha: float,
        period: float,
        allowance: ArrayLike | None,
    ) -> None: ...
    def sizes(self) -> list[int]: ...
    def step(self, X: Floats, y: Floats, prediction: Floats) -> None: ...
    def replay(self, X: Floats, y: Floats) -> Floats: ...
