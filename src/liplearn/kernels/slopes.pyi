from liplearn.arrays import Floats, Integers
from liplearn.kernels.tree import Tree

RELATIVE_SLACK: float

def steepest(
    tree: Tree, allowance: Floats, lipschitz: Floats, first_row: int, count_repeats: bool
) -> tuple[Floats, Integers]: ...
