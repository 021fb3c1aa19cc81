"""Timing rivals in turn, on the same cores."""

import os
import statistics
import time
from collections.abc import Callable, Mapping

Work = Callable[[], object]


def use_cores(count: int) -> None:
    """Call before any library starts its threads."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:count])
    os.environ.update(RAYON_NUM_THREADS=str(count), OMP_NUM_THREADS=str(count))


def seconds(work: Work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def race(rivals: Mapping[str, Callable[[], tuple[Work, int]]], rounds: int) -> dict[str, list[float]]:
    """Each rival's rate in each round. A rival gets ready untimed, and gives its work and how many items that is."""
    rates: dict[str, list[float]] = {name: [] for name in rivals}
    for _ in range(rounds):
        for name, get_ready in rivals.items():
            work, items = get_ready()
            rates[name].append(items / seconds(work))
    return rates


def summary(rates: Mapping[str, list[float]]) -> str:
    """Median rates, and how many times faster the first rival is: the median and range over the rounds."""
    (name, ours), *peers = rates.items()
    parts = [f"{name} {statistics.median(ours):,.0f}/s"]
    for name, theirs in peers:
        ratios = [a / b for a, b in zip(ours, theirs, strict=True)]
        spread = f"{statistics.median(ratios):.2f}x, {min(ratios):.2f} to {max(ratios):.2f}"
        parts.append(f"{name} {statistics.median(theirs):,.0f}/s ({spread})")
    return "; ".join(parts)
