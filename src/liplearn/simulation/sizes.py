"""The sample sizes, or steps, at which a run is recorded."""

import math


def recorded_sizes(first: int, last: int, per_decade: int = 2) -> list[int]:
    """Evenly spaced in log n, on a lattice that does not move when `last` grows."""
    powers = range(math.ceil(per_decade * math.log10(last)) + 1)
    lattice = {round(10 ** (power / per_decade)) for power in powers}
    return sorted({size for size in lattice if first <= size < last} | {last})
