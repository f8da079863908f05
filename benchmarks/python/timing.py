"""What the benchmarks of the Python package share."""

import statistics
import time
import timeit
from collections.abc import Callable, Mapping
from pathlib import Path

HERE = Path(__file__).resolve().parent


def race(
    runners: Mapping[str, Callable[[], object]],
    rounds: int,
    settle: Callable[[], object] = lambda: None,
) -> dict[str, float]:
    """Each one's median seconds. They take turns, so that drift hits all alike."""
    times: dict[str, list[float]] = {name: [] for name in runners}
    for _ in range(rounds + 1):
        for name, run in runners.items():
            start = time.perf_counter()
            run()
            times[name].append(time.perf_counter() - start)
            settle()
    return {name: statistics.median(each[1:]) for name, each in times.items()}


def repeat(statement: str, count: int, **names: object) -> Callable[[], object]:
    """Runs `statement` in a loop, with no call around it to add to its cost."""
    timer = timeit.Timer(statement, globals=names)
    return lambda: timer.timeit(count)
