"""A count that is given after a warm-up. One transaction ends every 10 units of time."""

import json
from pathlib import Path

import pytest

from support import cards, model_class

BLOCKS = "GENERATE 10 | SEIZE Desk | RELEASE Desk | TERMINATE 1"
TYPED = ["--command", "START 3,NP", "--command", "RESET"]
WARM_UPS = [
    ("", TYPED),
    ("", ["--command", "START 3", "--command", "RESET"]),
    (" | START 3", ["--command", "RESET"]),
    (" | START 3,NP | RESET", []),
    (" | START 3,NP | RMULT 7 | RESET | INITIAL X$Level,1", []),
]


def deck(commands):
    Path("desk.gps").write_text(cards(f"; dialect: world | {BLOCKS}{commands}\n"))
    return "desk.gps"


def span(output):
    """The start time and the end time of the last report."""
    return [float(word) for word in output.split("STORAGES")[-1].split()[:2]]


@pytest.mark.parametrize(("own", "typed"), WARM_UPS)
def test_count_is_for_a_start_after_the_reset(cli, own, typed):
    report = cli("run", deck(own), *typed, "--start", "5").out
    assert span(report) == [30, 80]
    assert span(cli("run", "desk.gps", *typed, "--until", "75").out) == [30, 75]
    assert cli("translate", "desk.gps", *typed, "-o", "desk.py").status == 0
    assert span(cli("run", "desk.py", "--start", "5").out) == [30, 80]
    Path("old.txt").write_text(report[report.rindex("START TIME") :])
    assert cli("compare", "desk.gps", "old.txt", *typed, "--start", "5").status == 0


@pytest.mark.parametrize("plain", [[], ["--plain"]])
@pytest.mark.parametrize("written", [[], ["--start", "2"]])
def test_generated_file_keeps_its_warm_up(cli, plain, written):
    file = deck(" | START 3,NP | RESET")
    assert cli("translate", file, *written, *plain, "-o", "desk.py").status == 0
    assert span(cli("run", "desk.py", "--start", "5").out) == [30, 80]
    if written:
        assert span(cli("run", "desk.py").out) == [30, 50]


def test_replications_keep_the_warm_up(cli):
    done = cli("replicate", deck(""), *TYPED, "--start=5", "-n2", "--jobs=1", "--format=json")
    means = {(r["section"], r["figure"]): r["mean"] for r in json.loads(done.out)["summary"]}
    assert (means["clock", "time"], means["facilities", "entries"]) == (80, 5)


@pytest.mark.parametrize(
    ("commands", "times"),
    [
        ("START 3,NP | RESET", (30, 80)),
        ("START 3,NP | RESET | START 9", (30, 80)),
        ("START 3 | RESET", (0, 50)),
        ("START 3,NP | REPORT | CLEAR", (0, 50)),
    ],
)
def test_only_a_start_that_shows_nothing_is_a_warm_up(commands, times):
    results = model_class(f"{BLOCKS} | {commands}")().run(5)
    assert (results.start_time, results.clock) == times


def test_start_in_a_loop_is_no_warm_up():
    loop = "INTEGER &I | DO &I=1,2 | START 3,NP | CLEAR | ENDDO"
    text = "".join(f"         {line}\n" for line in cards(f"{BLOCKS} | {loop}").split("\n"))
    model = model_class(text, "h")()
    assert (model.run(5).clock, model.reports) == (50, [])
