"""How many times as fast two workers finish a long experiment as one, in wall time."""

import time
from collections.abc import Iterator
from functools import partial

from gpss2simpy import load
from simpy_gpss import replicate

from .timing import SAMPLES, interleaved


def measure() -> Iterator[str]:
    experiment = partial(replicate, load(SAMPLES / "exp_line.gps"), 40, start=80_000)
    candidates = {str(jobs): partial(experiment, jobs=jobs) for jobs in (1, 2)}
    times = interleaved(candidates, rounds=2, clock=time.perf_counter)
    yield f"{times['1'] / times['2']:.2f} (one worker: {times['1']:.0f} s)"
