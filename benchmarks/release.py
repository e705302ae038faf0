"""How many times as fast as release 0.1.0 ten of GPSS World's sample decks run."""

import io
import json
import math
import os
import subprocess
import sys
import tarfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

COMMIT = "1f631d6"
ROUNDS = 3
HERE = Path(__file__).parent
# Chosen for the variety of their blocks. Each START count takes 0.1.0 about half a second.
COUNTS = {
    "Supermrk": 500,  # SELECT, COUNT, entities chosen by a parameter
    "Foundry": 100,  # user chains, a storage that closes
    "Schr5c": 100,  # a job shop, routed by functions
    "Assembly": 5000,  # SPLIT, MATCH, GATHER, ASSEMBLE
    "Ethernet": 15,  # variables, PRIORITY, PREEMPT
    "Fmsmodel": 200,  # many stations
    "Locksimn": 1000,  # logic switches, waiting GATEs
    "Stockctl": 10_000,  # savevalues, waiting TESTs
    "Telephon": 25_000,  # a storage, retries
    "TVrepair": 3000,  # PREEMPT and RETURN
}


def export(commit: str, folder: Path) -> None:
    """Write the files of a commit into `folder`."""
    archive = ["git", "archive", commit]
    done = subprocess.run(archive, cwd=HERE.parent, stdout=subprocess.PIPE, check=False)
    if done.returncode:
        raise SystemExit(f"this benchmark needs a clone that holds commit {commit}")
    with tarfile.open(fileobj=io.BytesIO(done.stdout)) as tar:
        tar.extractall(folder, filter="data")


def export_release(folder: Path) -> dict[str, str]:
    """Returns an environment in which Python imports the release."""
    export(COMMIT, folder)
    paths = os.pathsep.join(str(folder / part) for part in ("translator", "runtime"))
    return {**os.environ, "PYTHONPATH": paths}


def timed_run(deck: Path, environment: Mapping[str, str]) -> tuple[float, int]:
    """CPU seconds and block entries."""
    command = [sys.executable, "-P", str(HERE / "timed_run.py"), str(deck), str(COUNTS[deck.stem])]
    seconds, entries = json.loads(subprocess.check_output(command, env=environment))
    return seconds, entries


def measure(samples: Path | None, names: Sequence[str] | None) -> Iterator[str]:
    if samples is None:
        yield "not run: name GPSS World's folder of sample decks with --samples"
        return
    decks = [samples / f"{name}.gps" for name in names or COUNTS]
    for deck in decks:
        if deck.stem not in COUNTS:
            raise SystemExit(f"no deck {deck.stem}; there are: {', '.join(COUNTS)}")
        if not deck.is_file():
            raise SystemExit(f"{deck} is missing")

    ratios = []
    with TemporaryDirectory() as folder:
        release = export_release(Path(folder))
        for deck in decks:
            rounds = [
                (timed_run(deck, release), timed_run(deck, os.environ)) for _ in range(ROUNDS)
            ]
            (old, old_entries), (new, entries) = map(min, zip(*rounds, strict=True))
            if not math.isclose(old_entries, entries, rel_tol=0.05):
                raise SystemExit(f"{deck.stem} enters {entries} blocks, but {old_entries} in 0.1.0")
            ratios.append(old / new)
            yield (
                f"{deck.stem}, START {COUNTS[deck.stem]}: {ratios[-1]:.2f} "
                f"({new:.3f} s for {entries:,} block entries; 0.1.0: {old:.3f} s for {old_entries:,})"
            )
    yield f"geometric mean: {geometric_mean(ratios):.2f}"
