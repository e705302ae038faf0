"""Blocks that are sorted, inserted and replaced: by line number in GPSS/PC, by label on cards."""

import random
from pathlib import Path

import pytest

from gpss2simpy import translate
from support import cards, mistakes, model_class, run

LINE = "10 GENERATE 10 | 20 ADVANCE 5 | 30 TERMINATE 1 | START 1"
DESK = "10 GENERATE 10 | 20 SEIZE Desk | 30 ADVANCE 5 | 40 RELEASE Desk | 50 TERMINATE 1 | START 1"
KILN = """\
10 BUILD FUNCTION RN1,D11
.01,25/.04,26/.09,27/.19,28/.37,29/.63,30/.81,31/.91,32/.96,33/.99,34/1,35
20 BAKE FUNCTION RN1,D5
.05,6/.3,7/.7,8/.95,9/1,10
30 GENERATE ,,,4
40 AGAIN ADVANCE FN$BUILD
50 SEIZE KILN
60 ADVANCE FN$BAKE
70 RELEASE KILN
80 TRANSFER ,AGAIN
90 GENERATE 2400
100 TERMINATE 1
START 1
"""


def reports(deck, dialect="pc"):
    model = model_class(deck, dialect)()
    model.run()
    return model.reports


def clocks(deck, dialect="pc"):
    return [report.clock for report in reports(deck, dialect)]


def blocks(results, *columns):
    return [tuple(row[column] for column in columns) for row in results.rows["blocks"]]


def test_figures_that_gpss_pc_printed():
    results = run(KILN, "pc")
    (kiln,) = results.rows["facilities"]
    assert (kiln["entries"], int(kiln["utilization"] * 1000)) == (243, 815)
    assert round(kiln["mean_time"], 2) == 8.05
    assert blocks(results, "entries", "current")[1] == (246, 3)


def test_line_numbers_sort_the_blocks():
    results = run("10 GENERATE 10 | 100 TERMINATE 1 | 10.5 MARK | 10.25 ADVANCE 5 | START 1", "pc")
    assert results.clock == 15
    assert list(results.blocks.verb) == ["GENERATE", "ADVANCE", "MARK", "TERMINATE"]


def test_line_retyped_before_a_run_replaces_the_first_with_a_note(cli):
    deck = "10 GENERATE 10 | 20 SEIZE Gone | 30 TERMINATE 1 | 20.0 ADVANCE 8 | START 1"
    results = run(deck, "pc")
    assert (results.clock, results.rows["facilities"]) == (18, [])
    printed = cli("run", "deck.gps", "--dialect", "pc", deck=cards(deck))
    assert "deck.gps:4: note: this replaces the block on line 2" in printed.err


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ("20 ADVANCE 8 | CLEAR | START 1", [15, 18]),
        ("CLEAR | 20 ADVANCE 8 | START 1 | 20 ADVANCE 2 | CLEAR | START 1", [15, 18, 12]),
        ("CLEAR | 20 ADVANCE 8 | 20 ADVANCE 9 | START 1", [15, 19]),
        ("CLEAR | 10 GENERATE 20 | START 2", [15, 45]),
        ("25 ADVANCE 1 | CLEAR | START 1 | 22 ADVANCE 2 | CLEAR | START 1", [15, 16, 18]),
        ("40 GENERATE 3 | 50 TERMINATE 1 | START 1", [15, 18]),
    ],
)
def test_changes_between_runs(changes, expected):
    assert clocks(f"{LINE} | {changes}") == expected


def test_each_report_has_the_blocks_of_its_run():
    deck = "10 GENERATE 2 | 20 Old ADVANCE 5 | 30 Out TERMINATE 1 | START 1"
    first, second = reports(f"{deck} | 15 MARK | 20 New PRIORITY 1 | CLEAR | START 2")
    columns = ("number", "label", "verb", "line", "entries")
    assert blocks(first, *columns) == [
        (1, "", "GENERATE", 1, 3),
        (2, "OLD", "ADVANCE", 2, 3),
        (3, "OUT", "TERMINATE", 3, 1),
    ]
    assert {row["name"]: row["value"] for row in first.rows["names"]} == {"OLD": 2, "OUT": 3}
    assert {(row["current"], row["next"]) for row in first.rows["future_events"]} == {
        (0, 1),
        (2, 3),
    }
    assert blocks(second, "number", "label", "line")[1:] == [
        (2, "", 5),
        (3, "NEW", 6),
        (4, "OUT", 3),
    ]


def test_transactions_in_flight_finish_their_delay_and_meet_the_new_blocks():
    deck = "10 GENERATE 10 | 20 ADVANCE 25 | 30 TERMINATE 1 | START 1"
    assert clocks(f"{deck} | 20 ADVANCE 100 | START 2 | START 1") == [35, 55, 140]
    assert clocks(f"{deck} | 25 ADVANCE 3 | START 1") == [35, 48]


def test_each_test_waits_for_its_own_condition():
    deck = (
        "10 GENERATE 10 | 20 TEST GE N$Tick,{} | 30 TERMINATE 1 | 40 Tick GENERATE 7 | 50 TERMINATE"
    )
    assert clocks(f"{deck.format(2)} | START 1 | 20 TEST GE N$Tick,5 | CLEAR | START 1") == [14, 35]


@pytest.mark.parametrize("seed", range(12))
def test_a_revised_model_runs_as_one_typed_afresh(seed):
    choose = random.Random(seed).choice
    kinds = (
        "ADVANCE 3,2",
        "ADVANCE 7",
        "SAVEVALUE 1+,1",
        "TRANSFER .4,,Out",
        "TRANSFER .2,,Top",
        "TEST L X1,9,Out",
        "TERMINATE 1",
    )
    lines = {1: "GENERATE 5,3", 2: "Top ADVANCE 1", 9: "Out TERMINATE 1"}
    typed, deck, expected = dict(lines), [], []
    for _ in range(4):
        typed |= {choose(range(3, 9)): choose(kinds) for _ in range(2)}
        lines |= typed
        ending = ["CLEAR", "INITIAL X1,0", "RMULT 7", "START 20"]
        deck += [*(f"{n} {text}" for n, text in typed.items()), *ending]
        afresh = [f"{n} {text}" for n, text in sorted(lines.items())]
        expected += reports("\n".join(afresh + ending))
        typed = {1: choose(("GENERATE 4,1", "GENERATE 6"))}
    assert [r.report() for r in reports("\n".join(deck))] == [r.report() for r in expected]


@pytest.mark.parametrize("dialect", ["h", "ibm"])
def test_a_label_replaces_its_namesake_on_cards(dialect):
    deck = "Src GENERATE 10 | TERMINATE 1 | START 3 | Src GENERATE 20 | CLEAR | START 3"
    assert clocks(deck, dialect) == [30, 60]


def test_a_replaced_block_that_refused_entry_held_up_its_generate():
    deck = "GENERATE 1 | Key SEIZE 1 | ADVANCE 5 | Out RELEASE 1 | TERMINATE 1 | START 2"
    first, second = reports(f"{deck} | Key MARK | Out MARK | CLEAR | START 2", "h")
    assert blocks(first, "entries") == blocks(run(deck, "h"), "entries")
    assert (first.clock, second.clock) == (11, 7)


def test_generated_code_chooses_the_block_in_place():
    code = translate(cards(f"{LINE} | 20 ADVANCE 8 ;slower | CLEAR | START 1"), "pc")
    expected = """\
        if not self.revised(1):
            yield xact.advance(5, at=2)
        else:
            yield xact.advance(8, at=2)  # slower
"""
    assert expected in code


def test_at_includes_a_file(cli):
    Path("LINE.GPS").write_text(cards(LINE.removesuffix(" | START 1")))
    deck = cards("@LINE.GPS ;the model | 20 ADVANCE 8 | START 1")
    assert "18" in cli("run", "deck.gps", "--dialect", "pc", deck=deck).out.split("\n\n\n")[1]
    for name, cause in (("NONE.GPS", "there is no file"), ("deck.gps", "includes itself")):
        assert cause in cli("run", "deck.gps", "--dialect", "pc", deck=f"@{name}").err


def test_inspect_shows_a_run_that_ends_before_an_insertion(cli):
    deck = cards(f"{LINE} | 15 MARK | CLEAR | START 1")
    assert cli("inspect", "deck.gps", "--dialect", "pc", "--until", "12", deck=deck).status == 0


@pytest.mark.parametrize(
    ("dialect", "deck", "line", "cause"),
    [
        ("pc", f"{LINE} | 20 ADVANCE 8", 5, "no START follows"),
        ("pc", f"{LINE} | ADVANCE 8 | START 1", 5, "needs a line number"),
        ("pc", "20 TERMINATE 1 | MARK | 10 GENERATE 1", 2, "needs a line number"),
        ("pc", f"{LINE} | 20 CLEAR | START 1", 5, "would delete the block"),
        ("pc", f"{LINE} | 20 * gone | START 1", 5, "would delete the block"),
        ("pc", f"{LINE} | 10 GENERATE 3 | START 1", 5, "needs a CLEAR"),
        ("pc", f"{DESK} | 20 SEIZE Other | START 1", 7, "waiting at SEIZE on line 2"),
        ("pc", f"{DESK} | 15 MARK | RESET | START 1", 7, "waiting at SEIZE on line 2"),
        ("pc", f"{LINE} | 20 GENERATE 3 | CLEAR | START 1", 5, "the place of another"),
        ("pc", f"{LINE} | 24 TERMINATE | 25 GENERATE 3 | START 1", 6, "cut a segment"),
        ("pc", f"25 SAVEVALUE 1,N2 | {LINE} | 15 MARK | START 1", 6, "shifts the block numbers"),
        ("pc", f"25 Me ASSIGN 1,Me | {LINE} | 15 MARK | START 1", 6, "shifts the block numbers"),
        ("pc", f"15 TRANSFER ,New | {LINE} | 25 New MARK | START 1", 1, "in one of the runs"),
        ("pc", f"15 Me MARK | {LINE} | 25 Me MARK | START 1", 6, "already on line 1"),
        ("pc", f"15 TRANSFER BOTH,,3 | {LINE} | 20 SEIZE 1 | CLEAR | START 1", 6, "BOTH"),
        ("pc", "10 GEN 10 | 20 TERMINATE 1 | START 1", 1, "GPSS verb"),
        ("world", f"{LINE} | CLEAR | 20 ADVANCE 8.5 | START 1", 6, "--dialect pc"),
        ("h", f"{LINE} | CLEAR | 20 ADVANCE 8 | START 1", 6, "--dialect pc"),
        ("h", "Key MARK | Key MARK", 2, "already on line 1"),
        ("h", "Key MARK | START 1 | Key MARK | ADVANCE 1 | START 1", 4, "place is unclear"),
        ("h", "Key MARK | START 1 | IF 1>2 | Key MARK | ENDIF | START 1", 4, "inside DO or IF"),
    ],
)
def test_refusals(dialect, deck, line, cause):
    found = mistakes(deck, dialect)
    assert [problem.line.number for problem in found if cause in problem.message] == [line]


def test_a_revision_that_could_never_stop_is_refused(cli):
    deck = cards(f"{LINE} | 30 TERMINATE | CLEAR | START 1")
    assert (
        ":7: the model can never stop" in cli("run", "deck.gps", "--dialect", "pc", deck=deck).err
    )
