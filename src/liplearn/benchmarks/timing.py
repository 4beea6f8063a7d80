from collections.abc import Callable
from time import perf_counter


def best_time[T](work: Callable[[], T], repeats: int = 3) -> tuple[float, T]:
    """The least wall time in seconds, since noise only ever adds to it, and the work's result."""
    seconds = []
    for _ in range(repeats):
        start = perf_counter()
        result = work()
        seconds.append(perf_counter() - start)
    return min(seconds), result
