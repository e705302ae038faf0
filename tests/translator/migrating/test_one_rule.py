"""A migrated project's test and `compare` judge a changed model alike."""

import sys
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import gpss2simpy
from simpy_gpss.testing import differences, read_cases
from support import cards

DECK = (
    "Work EQU 1.23 | Times TABLE M1,0.5,0.5,5 | GENERATE 10 | QUEUE Line | SEIZE Desk"
    " | ADVANCE Work | RELEASE Desk | DEPART Line | TABULATE Times | TERMINATE 1 | START 3"
)
LISTED = DECK.replace("Work EQU 1.23", "SIMULATE | REAL &Work | LET &Work=1.23").replace(
    "ADVANCE Work", "ADVANCE &Work"
)
PC_EXCERPT = """
FACILITY ENTRIES UTIL. AVE._TIME AVAILABLE OWNER PEND INTER RETRY DELAY
DESK 3 0.090 1.00 1 0 0 0 0 0
"""


def as_cards(deck):
    lines = (line.split() for line in cards(deck).split("\n"))
    return "".join(" {:8}{} {}\n".format(*[""] * (w[0] != "Times"), *w, "").upper() for w in lines)


def migrated(cli, deck, report=None):
    """The module's class, and its test against the report."""
    Path("old").mkdir()
    Path("old/desk.gps").write_text(deck)
    Path("old/desk.txt").write_text(report or cli("run", "old/desk.gps").out)
    done = cli("migrate", "old", "-o", "out", "--jobs=1")
    assert done.status == 0, done
    real, _ = read_cases(Path("out/tests/figures/desk.json"))
    real.model = f"{__name__}:Changed"
    return gpss2simpy.load("old/desk.gps"), real


def verdicts(monkeypatch, model, real, **changes):
    class Changed(model):
        def setup(self):
            super().setup(**changes)

    monkeypatch.setattr(sys.modules[__name__], "Changed", Changed, raising=False)
    return not differences(real), gpss2simpy.compare(Changed, "old/desk.txt").identical


@pytest.mark.parametrize(
    "deck",
    [cards(f"; dialect: world | {DECK}\n"), "* dialect: h\n" + as_cards(LISTED)],
    ids=["world", "h"],
)
def test_both_pass_or_both_fail(cli, monkeypatch, deck):
    model, real = migrated(cli, deck)
    seen = set()

    @settings(max_examples=60)
    @given(st.integers(-999, 999), st.sampled_from([1e-8, 1e-7, 1e-6]))
    @example(0, 1e-6)
    @example(900, 1e-6)
    def check(steps, step):
        passes, is_identical = verdicts(monkeypatch, model, real, work=1.23 + steps * step)
        assert passes == is_identical
        seen.add(passes)

    check()
    assert seen == {True, False}


def test_both_cut_off_the_utilization_of_gpss_pc(cli, monkeypatch):
    deck = "; dialect: pc | GENERATE 11,,10 | SEIZE Desk | ADVANCE 1 | RELEASE Desk | TERMINATE 1"
    model, real = migrated(cli, cards(f"{deck} | START 3\n"), PC_EXCERPT)
    assert model().run().rows["facilities"][0]["utilization"] == pytest.approx(3 / 33)  # 0.0909
    assert verdicts(monkeypatch, model, real) == (True, True)
