from liplearn.arrays import Floats, Integers
from liplearn.kernels.tree import Tree

class Search:
    def __init__(
        self,
        tree: Tree,
        lipschitz: Floats,
        queries: Floats,
        radii: Floats | None,
        touching: Integers | None,
        outliers: int,
    ) -> None: ...
    def run(self, start: int, count: int) -> None: ...
    def result(self) -> Floats: ...
