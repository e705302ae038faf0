"""Timing candidates against each other."""

import gc
import resource
import time
from collections.abc import Callable, Mapping
from pathlib import Path

SAMPLES = Path(__file__).parent.parent / "samples"


def cpu_seconds() -> float:
    """Of this process and the children that it has waited for."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def interleaved(
    candidates: Mapping[str, Callable[[], object]],
    rounds: int = 5,
    clock: Callable[[], float] = cpu_seconds,
) -> dict[str, float]:
    """The least time of each candidate. They take turns, so that a busy machine slows all alike."""
    best = dict.fromkeys(candidates, float("inf"))
    for _ in range(rounds):
        for name, candidate in candidates.items():
            gc.collect()
            began = clock()
            candidate()
            best[name] = min(best[name], clock() - began)
    return best
