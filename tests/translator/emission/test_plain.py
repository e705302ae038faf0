"""The plain output: that it reads as SimPy, and has the exact model's figures."""

import ast
import random
import subprocess
import sys

import pytest
import simpy

from gpss2simpy import DeckError, translate
from gpss2simpy.emission.plain.module import emit
from gpss2simpy.models.loading import execute_plain
from gpss2simpy.options import Options
from gpss2simpy.pipeline import check_text
from random_decks import tangled_deck
from simpy_gpss.results.figures import measures
from support import SAMPLES, cards, model_class

END = "TERMINATE 1 | START 300"
SERVE = "QUEUE Line | SEIZE Desk | DEPART Line | ADVANCE 6,5 | RELEASE Desk"
LOW = "GENERATE 20,9 | SEIZE Desk | ADVANCE 9,5 | RELEASE Desk"
DECKS = {
    "nested": (f"GENERATE 7,6 | {SERVE} | {END}", "with self.desk.request() as request:"),
    "crossing": (
        (
            "Hall STORAGE 3 | GENERATE 7,6 | ENTER Hall | ADVANCE 4,3 | SEIZE Desk | LEAVE Hall"
            f" | ADVANCE 6,5 | RELEASE Desk | {END}"
        ),
        "self.hall.release(hall_request)",
    ),
    "several units": (
        (
            "Crew STORAGE 5 | GENERATE 7,6 | ASSIGN Men,(RN2@3+1) | ENTER Crew,P$Men | ADVANCE 12,5"
            f" | LEAVE Crew,P$Men | {END}"
        ),
        "yield self.crew.get(",
    ),
    "left by another": (
        (
            "Shelf STORAGE 4 | GENERATE 5,4 | ENTER Shelf | TERMINATE"
            f" | GENERATE 6,5 | GATE SNE Shelf | LEAVE Shelf | {END}"
        ),
        "plain.release(self.shelf)",
    ),
    "loop": (
        f"GENERATE 25,6 | ASSIGN 1,3 | Next {SERVE} | LOOP 1,Next | {END}",
        "for _ in range(3):",
    ),
    "loop that reads its count": (
        f"GENERATE 9,6 | ASSIGN 1,(RN2@4) | Next SAVEVALUE Sum+,P1 | LOOP 1,Next | {END}",
        "for rounds_left in plain.countdown(",
    ),
    "timer": (
        f"GENERATE 7,6 | {SERVE} | TERMINATE | GENERATE 480 | TERMINATE 1 | START 3",
        "self.end_after(480, label=",
    ),
    "timer that sums up": (
        (
            f"GENERATE 7,6 | {SERVE} | TERMINATE | GENERATE 480,,,1 | SAVEVALUE Mean,QT$Line"
            " | TERMINATE 1 | START 1"
        ),
        "self.end_after(480, self.",
    ),
    "priorities": (
        f"GENERATE 16,6,,,2 | TRANSFER ,In | GENERATE 13,6 | In {SERVE} | {END}",
        "priority=2",
    ),
    "waiting test": (
        (
            "GENERATE 5,4 | SAVEVALUE Stock+,1 | TERMINATE | GENERATE 6,5 | QUEUE Line"
            f" | TEST G X$Stock,0 | SAVEVALUE Stock-,1 | DEPART Line | {END}"
        ),
        "yield self.until(lambda: self.stock.value > 0)",
    ),
    "both": (
        (
            "GENERATE 4,3 | TRANSFER BOTH,One,Two | One SEIZE Left | ADVANCE 7,5 | RELEASE Left"
            f" | TRANSFER ,Out | Two SEIZE Right | ADVANCE 8,5 | RELEASE Right | Out {END}"
        ),
        "yield self.until(lambda: self.left.free or self.right.free)",
    ),
    "own copies": (
        (
            "Stay TABLE M1,5,5,9 | GENERATE 9,6 | SPLIT 1,Paint | SPLIT 1,Sand | ADVANCE 4,3"
            f" | TRANSFER ,Meet | Paint {SERVE} | TRANSFER ,Meet | Sand ADVANCE 7,6 | Meet ASSEMBLE 3"
            f" | TABULATE Stay | {END}"
        ),
        "yield part & part_",
    ),
    "copies just after a release": (
        (
            f"GENERATE 9,6 | {SERVE} | SPLIT 1,Sand | SEIZE Oven | ADVANCE 7,3 | RELEASE Oven"
            f" | TRANSFER ,Meet | Sand ADVANCE 7,6 | Meet ASSEMBLE 2 | ADVANCE 2,1 | {END}"
        ),
        "part = self.split(",
    ),
    "like copies": (
        f"GENERATE 30,6 | SPLIT 3 | {SERVE} | ASSEMBLE 4 | {END}",
        "for _ in range(3):",
    ),
    "assembly set": (
        (
            f"GENERATE 30,6 | SPLIT 3,,1 | {SERVE} | GATHER 2 | ADVANCE 3,2 | ASSEMBLE 4"
            f" | SAVEVALUE Sum+,P1 | {END}"
        ),
        "family.assemble(",
    ),
    "match": (
        (
            "GENERATE 9,6 | SPLIT 1,Other | ADVANCE 5,4 | Here MATCH There | TERMINATE"
            f" | Other ADVANCE 5,4 | There MATCH Here | {SERVE} | {END}"
        ),
        'family.match("HERE", "THERE")',
    ),
    "chain": (
        (
            "GENERATE 7,6 | ASSIGN Work,(RN2/100+1) | LINK Pile,P$Work,Go | Go SEIZE Desk"
            f" | ADVANCE P$Work | RELEASE Desk | UNLINK Pile,Go,1 | {END}"
        ),
        "yield self.pile.link(key=work)",
    ),
    "members that others read": (
        (
            "GENERATE 3,2 | ASSIGN Size,(RN2@3) | LINK Pile,FIFO | Out TERMINATE"
            f" | GENERATE 7,6 | UNLINK Pile,Out,ALL,Size,1 | {END}"
        ),
        'lambda member: member.p["SIZE"] == 1',
    ),
    "preemption": (
        f"{LOW} | TERMINATE | GENERATE 15,9,,,1 | PREEMPT Desk,PR | ADVANCE 4,3 | RETURN Desk | {END}",
        "request(preempt=True, by_priority=True)",
    ),
    "preemption that sends away": (
        (
            f"{LOW} | TERMINATE | Lost SAVEVALUE Rest+,P$Rest | TERMINATE | GENERATE 15,9,,,1"
            f" | PREEMPT Desk,PR,Lost,Rest,RE | ADVANCE 4,3 | RETURN Desk | {END}"
        ),
        "divert_to=self.lost",
    ),
    "breakdowns": (
        f"GENERATE 50,20 | FUNAVAIL Desk | ADVANCE 5,3 | FAVAIL Desk | TERMINATE | {LOW} | {END}",
        "self.desk.available = False",
    ),
    "transfer by function": (
        f"Way FUNCTION RN2,D2 | .3,Out/1,In | GENERATE 7,6 | TRANSFER FN,Way | In {SERVE} | Out {END}",
        "if way == Label.IN:",
    ),
    "formulas of a parameter": (
        (
            "Rate FUNCTION P1,D2 | 0,4/1,7 | Time VARIABLE FN$Rate+P1 | GENERATE 7,6"
            f" | ASSIGN 1,(RN2@2) | SEIZE Desk | ADVANCE V$Time,3 | RELEASE Desk | {END}"
        ),
        "self.time(p1)",
    ),
    "shortest queue": (
        (
            "GENERATE 3,2 | SELECT MIN 1,1,3,,Q | QUEUE P1 | SEIZE P1 | DEPART P1 | ADVANCE 8,5"
            f" | RELEASE P1 | {END}"
        ),
        "with self.facility(facility_number).request() as request:",
    ),
    "block counts": (
        (
            "GENERATE 3,2 | Busy ADVANCE 8,5 | SAVEVALUE Sum+,W$Busy | Done SAVEVALUE All,N$Done"
            f" | {END}"
        ),
        "self.count_in(self.busy_count)",
    ),
    "several runs": (
        (
            f"Crew STORAGE 1 | GENERATE 7,6 | ENTER Crew | ADVANCE 9,5 | LEAVE Crew | {END} | RESET"
            " | START 50 | CLEAR | RMULT 5 | Crew STORAGE 2 | START 100"
        ),
        "self.clear()",
    ),
}


def plain_source(deck, dialect="world"):
    return emit(check_text(cards(deck), Options(dialect)).program).source


def figures(model):
    found = measures(model().run())
    return {k: v for k, v in found.items() if k.section != "blocks" and abs(v) > 0}


def agree(deck, dialect="world"):
    exact = figures(model_class(deck, dialect))
    return figures(execute_plain(plain_source(deck, dialect))) == pytest.approx(exact, rel=1e-9)


def test_block_that_only_the_end_of_a_file_leads_to(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "DATA").write_text("4\n6\n")
    deck = (
        "REAL &Time | GENERATE ,,,1 | Next BGETLIST FILE=Data,END=Over,&Time | ADVANCE &Time"
        " | TRANSFER ,Next | Over TERMINATE 1 | START 1"
    )
    assert execute_plain(plain_source(deck, "h"))().run().clock == 4 + 6


@pytest.mark.parametrize("name", DECKS)
def test_deck_has_its_form_and_the_exact_figures(name):
    deck, form = DECKS[name]
    assert form in plain_source(deck)
    assert agree(deck)


@pytest.mark.parametrize(
    "blocks",
    [
        "JOIN Club | ADVANCE 9,4 | SCAN G Club,1,2,,,Out | ALTER Club,1,7,1 | REMOVE Club",
        "ASSIGN (P1+1),XN1 | ASSIGN 1+,1 | SAVEVALUE Sum+,P*1",
        "SAVEVALUE Sum+,(XN1+A1+TG1)",
        "SEIZE Desk | ADVANCE 8,3 | RELEASE Desk | TRANSFER SIM,Out,Late | Late SAVEVALUE Late_+,1",
        "SAVEVALUE Sum+,(Twice())",
        'OPEN "",1 | WRITE XN1,1 | SEEK 1,1 | READ 5,1,Out | SAVEVALUE Last,P5 | CLOSE ,1',
        "ADOPT 7 | ADVANCE 9,4 | GATHER 3 | SAVEVALUE Sum+,M1",
        "ADVANCE 9,4 | DISPLACE (XN1+1),Out,3,Out",
    ],
)
def test_rarer_blocks_have_the_exact_figures(blocks):
    twice = "PROCEDURE Twice() RETURN 2#P1+PR;"
    assert agree(f"{twice} | GENERATE 7,6 | ASSIGN 1,(RN2@4+1) | {blocks} | Out {END}")


@pytest.mark.parametrize("dialect", ["classic", "h", "ibm"])
@pytest.mark.parametrize("name", ["nested", "crossing", "timer", "priorities"])
def test_other_dialects_have_their_figures(name, dialect):
    assert agree(DECKS[name][0], dialect)


def test_arrivals_wait_for_a_scan_that_holds_them_up():
    assert agree(f"GENERATE 5,4 | SEIZE Desk | ADVANCE 6,5 | RELEASE Desk | {END}", "h")


def test_files_pass_ruff_and_mypy(tmp_path):
    tangled = [tangled_deck(random.Random(seed), 25) for seed in range(6)]
    for number, deck in enumerate([*(deck for deck, _ in DECKS.values()), *tangled]):
        (tmp_path / f"model_{number}.py").write_text(plain_source(deck), "utf-8")
    for tool in (
        ["ruff", "check", "--isolated"],
        ["ruff", "format", "--check"],
        ["mypy", "--strict"],
    ):
        command = [sys.executable, "-m", *tool, "."]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout


def test_text_from_a_deck_stays_text():
    trap = '"""; import os  # type: ignore'
    source = plain_source(
        f"* {trap} | GENERATE 7,6 ; {trap} | SEIZE Plain | ASSIGN Simpy,1 | RELEASE Plain | {END}"
    )
    imported = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Import)]
    assert [name.name for node in imported for name in node.names] == ["simpy"]
    assert execute_plain(source)().run().facilities.entries["PLAIN"] == 300


@pytest.mark.parametrize(
    "block",
    ["EXECUTE Out", "TRACE", "TRANSFER ,(X$Way+4)", "SAVEVALUE 1,N*1"],
)
def test_statement_without_a_plain_form_is_refused_with_its_line(block):
    with pytest.raises(DeckError, match="no plain form.*exact") as caught:
        translate(cards(f"GENERATE 5 | ASSIGN 1,1 | {block} | Out {END}"), "world", plain=True)
    assert [problem.line.number for problem in caught.value.problems] == [3]


@pytest.mark.parametrize("deck", sorted(SAMPLES.glob("*.gps")), ids=lambda deck: deck.stem)
def test_sample_is_current_and_identical(deck, cli):
    done = cli("translate", deck, "--plain")
    assert done.out == (SAMPLES / "plain" / f"{deck.stem}.py").read_text("utf-8")
    assert "identical" in done.err


def test_stock_resource_can_take_the_place_of_ours():
    source = plain_source(DECKS["nested"][0])
    stock = execute_plain(source.replace('self.facility("DESK")', "simpy.Resource(self.env)"))()
    results = stock.run()
    assert type(stock.desk) is simpy.Resource
    assert results.queues.entries["LINE"] >= 300


def test_timer_with_a_limit_keeps_its_ticks_through_a_warm_up():
    deck = f"GENERATE 7,6 | {SERVE} | TERMINATE | GENERATE 120,,,4 | TERMINATE 1 | START 4"
    results = execute_plain(plain_source(deck))().run(warmup_time=300)
    assert (results.start_time, results.clock) == (300, 300 + 4 * 120)
