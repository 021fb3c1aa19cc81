"""Timing rivals in turn, on the same cores."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping

Work = Callable[[], object]

_REPORT_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def use_cores(count: int) -> None:
    """Call before any library starts its threads."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:count])
    os.environ.update(RAYON_NUM_THREADS=str(count), OMP_NUM_THREADS=str(count))


def seconds(work: Work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def run_command(*command: object) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{command} failed: {done.stderr}")
    return done.stdout


def peak_megabytes(*command: object) -> float:
    """Started from a small process, since a child's peak includes its parent's memory."""
    return int(run_command(sys.executable, "-c", _REPORT_PEAK, *command).split()[-1]) / 1e3


def processor_seconds() -> float:
    """Used so far by the commands that have ended."""
    times = os.times()
    return times.children_user + times.children_system


def at_once(predict: Callable[[list[str]], object], texts: list[str]) -> tuple[Work, int]:
    return lambda: predict(texts), len(texts)


def race(rivals: Mapping[str, Callable[[], tuple[Work, int]]], rounds: int) -> dict[str, list[float]]:
    """Each rival's rate in each round. A rival gets ready untimed, and gives its work and its item count."""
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
