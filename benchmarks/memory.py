"""The peak memory of a run of 2,000,000 transactions, against that of 200,000."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from .speed import DECKS


def peak_kilobytes(deck: Path, dialect: str, count: int) -> int:
    run = f"import gpss2simpy; gpss2simpy.load({str(deck)!r}, {dialect!r})().run({count}).report()"
    # The kernel's own high-water mark starts afresh in a new program, unlike `ru_maxrss`.
    peak = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    return int(subprocess.check_output([sys.executable, "-c", f"{run}; {peak}"]))


def measure() -> Iterator[str]:
    for name, dialect in (("one_server", "world"), ("network", "classic"), ("inventory", "h")):
        few, many = (
            peak_kilobytes(DECKS / f"{name}.gps", dialect, n) for n in (200_000, 2_000_000)
        )
        yield f"{name}, {dialect}: {many / few:.2f} ({many / 1024:.0f} MB)"
