"""Conditions and names in the plain output: simplified, and with the exact model's figures."""

import pytest

from gpss2simpy.emission.plain.module import emit
from gpss2simpy.models.loading import execute_plain
from gpss2simpy.options import Options
from gpss2simpy.pipeline import check_text
from simpy_gpss.results.figures import measures
from support import cards, model_class

END = "TERMINATE 1 | START 200"
SERVE = "SEIZE Desk | ADVANCE 6,5 | RELEASE Desk"
DOOR = "GENERATE 11,4 | LOGIC I Door | TERMINATE"
CHOOSE = (
    "Basket STORAGE 2 | Cart STORAGE 3 | GENERATE 4,3 | ASSIGN Tool,Basket | TRANSFER .5,,In"
    " | ASSIGN Tool,Cart | In ENTER P$Tool | ADVANCE 9,5 | LEAVE P$Tool"
)
BERTHS = (
    "GENERATE 5,4 | ASSIGN 1,(RN2@2+1) | ENTER P1 | ADVANCE 8,5 | LEAVE P1"
    " | SAVEVALUE Sum+,(S$North+S1)"
)
DRAW = "GENERATE 7,6 | ADVANCE V$Work | SAVEVALUE Sum+,M1"
WORK = "Work VARIABLE RN2@9"


def guarded(condition):
    return f"{DOOR} | GENERATE 7,6 | {condition},Out | {SERVE} | Out {END}"


DECKS = {
    "truth on the right": (guarded("TEST NE 0,LS$Door"), "if self.door.value:", "0 !="),
    "truth above 0": (guarded("TEST G LS$Door,0"), "if self.door.value:", "> 0"),
    "product": (
        "Hall STORAGE 2 | " + guarded("TEST NE ((1-F$Desk)#SE$Hall),0"),
        "not self.desk.busy and self.hall.",
        "!= 0",
    ),
    "sum": (
        guarded("TEST E (F$Desk+LS$Door),0"),
        "any([self.desk.busy, self.door.value])",
        "== 0",
    ),
    "product with a draw": (guarded("TEST NE (LS$Door#(RN2>300)),0"), "all([", " and self"),
    "product that is waited for": (
        (
            f"Go BVARIABLE (1-F$Desk)#LS$Door | {DOOR} | GENERATE 17,6 | TEST E BV$Go,1"
            f" | {SERVE} | {END}"
        ),
        "all([not self.desk.busy, self.door.value])",
        "!= 0",
    ),
    "opposite of an or": (
        guarded("TEST E ((F$Desk=0)'OR'LS$Door),0"),
        "self.desk.busy and not self.door.value",
        "not (not",
    ),
    "parameter that holds a storage": (f"{CHOOSE} | {END}", "tool = self.cart", "self.named"),
    "parameter whose number is stored": (
        f"{CHOOSE} | SAVEVALUE Sum+,P$Tool | {END}",
        'self.named("CART")',
        "= self.cart\n",
    ),
    "name that numbers an entity": (
        f"North EQU 1 | South EQU 2 | North STORAGE 2 | South STORAGE 1 | {BERTHS} | {END}",
        'self.north = self.storage("NORTH", north_capacity, number=1)',
        "self.equ",
    ),
    "names after RMULT": (f"RMULT 7 | {WORK} | {DRAW} | {END}", "-> float", "self.named"),
    "names before RMULT": (f"{WORK} | RMULT 7 | {DRAW} | {END}", 'self.named("WORK")', "-> Value"),
    "whole parameter": (
        (
            "Crew STORAGE 5 | GENERATE 7,6 | ASSIGN Men,2 | TRANSFER .5,,In | ASSIGN Men,3"
            f" | In ENTER Crew,P$Men | ADVANCE 9,5 | LEAVE Crew,P$Men | {END}"
        ),
        "self.crew.get(men)",
        "whole",
    ),
}


def figures(model):
    found = measures(model().run())
    return {k: v for k, v in found.items() if k.section != "blocks" and abs(v) > 0}


@pytest.mark.parametrize("name", DECKS)
def test_deck_is_simplified_and_has_the_exact_figures(name):
    deck, wanted, unwanted = DECKS[name]
    source = emit(check_text(cards(deck), Options("world")).program).source
    assert wanted in source
    assert unwanted not in source
    exact = figures(model_class(deck, "world"))
    assert figures(execute_plain(source)) == pytest.approx(exact, rel=1e-9)
