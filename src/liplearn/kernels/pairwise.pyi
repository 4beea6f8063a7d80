from liplearn.arrays import Floats

def pairwise(
    A: Floats, B: Floats, scale: Floats, p: float, alpha: float, period: float
) -> Floats: ...
