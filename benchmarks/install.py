"""A compiled install and a small experiment on it, against those of release 0.2.0."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from .release import export
from .timing import SAMPLES, cpu_seconds, interleaved

COMMIT = "a571865"
EXPERIMENT = ["-P", "-m", "gpss2simpy", "replicate", str(SAMPLES / "workshop.gps"), "-n", "30"]


def install(source: Path, target: Path) -> tuple[float, float]:
    """CPU and wall seconds. The dependencies are left out: those that are installed serve."""
    options = ["--quiet", "--disable-pip-version-check", "--no-deps", "--target", str(target)]
    command = [sys.executable, "-m", "pip", "install", *options, str(source)]
    cpu, wall = cpu_seconds(), time.perf_counter()
    subprocess.run(command, env={**os.environ, "GPSS2SIMPY_BUILD": "compiled"}, check=True)
    return cpu_seconds() - cpu, time.perf_counter() - wall


def experiment(target: Path) -> bytes:
    environment = {**os.environ, "PYTHONPATH": str(target)}
    return subprocess.check_output([sys.executable, *EXPERIMENT], env=environment)


def _line(name: str, new: float, old: float) -> str:
    return f"{name}: {new / old:.2f} ({new:.2f} s; 0.2.0: {old:.2f} s)"


def measure() -> Iterator[str]:
    with TemporaryDirectory() as folder:
        release, new, old = (Path(folder, name) for name in ("release", "new", "old"))
        export(COMMIT, release)
        installs = zip(install(SAMPLES.parent, new), install(release, old), strict=True)
        for clock, seconds in zip(("CPU time", "wall time"), installs, strict=True):
            yield _line(f"install, {clock}", *seconds)

        if experiment(new) != experiment(old):
            raise SystemExit("the experiment prints other figures than in 0.2.0")
        candidates = {"new": partial(experiment, new), "old": partial(experiment, old)}
        times = interleaved(candidates, rounds=11, clock=time.perf_counter)
        yield _line("experiment, wall time", **times)
