"""Where generated code yields, and which waiting conditions name their transaction."""

import pytest

from gpss2simpy import translate
from support import cards, saved

CHANGING = (
    "QUEUE Line | DEPART Line | TABULATE Ages | SAVEVALUE 1,2 | MSAVEVALUE Grid,1,1,2 | LOGIC S Door"
    " | SEIZE Desk | RELEASE Desk | ENTER Pool | LEAVE Pool | UNLINK Line,Done,1 | JOIN Club"
    " | ALTER Club,ALL,1,2 | REMOVE Club"
)
BUMP = (
    "Calls EQU 0 | PROCEDURE Bump() BEGIN Calls = Calls + 1; RETURN 0; END; | Via VARIABLE Bump()"
)


def statements(deck, dialect="world"):
    return [line.strip() for line in translate(cards(deck), dialect).splitlines()]


@pytest.mark.parametrize("dialect", ["classic", "pc", "world", "h", "ibm"])
def test_each_block_is_yielded(dialect):
    deck = (
        "Ages TABLE M1,1,1,5 | Grid MATRIX MX,2,2 | Pool STORAGE 2"
        f" | GENERATE 5 | {CHANGING} | ASSIGN 1,3 | Done TERMINATE 1 | START 1"
    )
    lines = statements(deck, dialect)
    assert sum(line.startswith("yield xact.") for line in lines) == CHANGING.count("|") + 2


def test_blet_of_a_savevalue_yields_after_the_assignment():
    lines = statements("GENERATE 5 | BLET XF1=7 | BLET PF1=8 | TERMINATE 1 | START 1", "h")
    assert lines.count("yield") == 1
    assert lines[lines.index("yield") - 1].endswith("= 7")


@pytest.mark.parametrize("operand", ["(Wake())", "V$Via", "V*2"])
def test_priority_that_a_procedure_wakes_takes_over_at_once(operand):
    deck = (
        "Via EQU 1 | Flags MATRIX ,1,1 | PROCEDURE Wake() BEGIN Flags[1,1] = 1; RETURN 5; END;"
        " | Via VARIABLE Wake()"
        " | GENERATE ,,,1,9 | TEST E MX$Flags(1,1),1 | SAVEVALUE Passed,N$Next | TERMINATE"
        f" | GENERATE 1,,,1 | ASSIGN 2,1 | ASSIGN 1,{operand} | Next ASSIGN 3,1 | ADVANCE 1"
        " | TERMINATE 1 | START 1"
    )
    assert saved(deck)["PASSED"] == 0


@pytest.mark.parametrize(
    ("test", "takes_xact"),
    [
        ("TEST L Q$Line,2", False),
        ("GATE NU Desk", False),
        ("TEST L Q$Line,P1", True),
        ("TEST L Q*1,2", True),
        ("GATE NU P1", True),
        ("GATE NM Away", True),
        ("TEST E (Bump()),0", True),
        ("TEST E V$Via,0", True),
    ],
)
def test_shared_condition_takes_the_transaction_only_if_it_needs_it(test, takes_xact):
    deck = (
        f"{BUMP} | GENERATE 5 | ASSIGN 1,1 | TRANSFER BOTH,,Away | {test} | SAVEVALUE In,1"
        " | Away TERMINATE 1 | START 1"
    )
    (heading,) = (line for line in statements(deck) if line.startswith("def admits_"))
    assert ("xact" in heading) == takes_xact
    assert saved(deck)["IN"] == 1


def test_condition_with_side_effects_is_evaluated_for_each_waiter():
    deck = (
        f"{BUMP} | GENERATE ,,,3 | TEST E (V$Via+X$Door),2 | TERMINATE"
        " | GENERATE 1,,,1 | SAVEVALUE Door,1 | ADVANCE 1 | SAVEVALUE Seen,Calls | TERMINATE 1"
        " | START 1"
    )
    assert any("xact.evaluate(" in line for line in statements(deck))
    assert saved(deck)["SEEN"] == 6  # three on arrival, three after the change
