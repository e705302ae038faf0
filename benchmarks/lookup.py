"""The cost of an interval from the EXP FUNCTION, against one from a VARIABLE with LOG."""

from collections.abc import Callable, Iterator
from functools import partial

from gpss2simpy import load
from simpy_gpss import dialects

from .timing import SAMPLES, interleaved

DRAWS = 200_000


def draw_intervals(interval: Callable[[], float]) -> None:
    for _ in range(DRAWS):
        interval()


def measure() -> Iterator[str]:
    for dialect in dialects.BY_NAME:
        candidates = {}
        for way in ("function", "variable"):
            (source,) = load(SAMPLES / f"by_{way}.gps", dialect)().sources.values()
            candidates[way] = partial(draw_intervals, source.interval)
        times = interleaved(candidates, rounds=9)
        yield f"{dialect}: {times['function'] / times['variable']:.2f}"
