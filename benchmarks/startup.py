"""`gpss2simpy run` on the CNC sample, against importing simpy, lark and numpy."""

import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial

from .timing import SAMPLES, cpu_seconds, interleaved

COMMANDS = {
    "run": ["-m", "gpss2simpy", "run", str(SAMPLES / "cnc.gps")],
    "import": ["-c", "import simpy, lark, numpy"],
}


def measure() -> Iterator[str]:
    candidates = {
        name: partial(subprocess.run, [sys.executable, *words], capture_output=True, check=True)
        for name, words in COMMANDS.items()
    }
    for name, clock in (("CPU time", cpu_seconds), ("wall time", time.perf_counter)):
        times = interleaved(candidates, rounds=11, clock=clock)
        yield f"{name}: {times['run'] / times['import']:.2f} ({times['run']:.2f} s)"
