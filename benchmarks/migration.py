"""How the time of a migration grows with the archive.

All decks share one block list, and neither names nor folders tell which report is whose.
"""

import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import gpss2simpy
from gpss2simpy.migrating.survey import convert_archive
from gpss2simpy.models.loading import execute

DECK = """\
Work EQU {work}
 GENERATE 10,4
 QUEUE Line
 SEIZE Desk
 DEPART Line
 ADVANCE Work,3
 RELEASE Desk
 TERMINATE 1
 START {count}
"""


def fill(archive: Path, size: int) -> None:
    model = execute(gpss2simpy.translate(DECK.format(work=5, count=1), "world"))
    for folder in ("decks", "reports"):
        (archive / folder).mkdir()
    for number in range(size):
        work, count = round(5 + number / 100, 2), 100 + number % 50
        (archive / "decks" / f"desk{number}.gps").write_text(DECK.format(work=work, count=count))
        report = model(work=work).run(count).report()
        (archive / "reports" / f"run{2 * size - number}.txt").write_text(report)


def measure() -> Iterator[str]:
    for size in (50, 500):
        with tempfile.TemporaryDirectory() as folder:
            fill(Path(folder), size)
            began = time.perf_counter()
            migration = convert_archive(Path(folder))
            seconds = time.perf_counter() - began
        verdicts = dict(Counter(str(each.verdict) for each in migration.conversions))
        yield (f"{size} decks: {seconds:.1f} s, {1000 * seconds / size:.0f} ms each, {verdicts}")
