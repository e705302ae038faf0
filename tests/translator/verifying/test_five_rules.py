"""With any one of the five rules switched off, a deck is no longer identical."""

import pytest
import simpy

from gpss2simpy import NotProved
from gpss2simpy.emission.plain.module import emit
from gpss2simpy.options import Options
from gpss2simpy.pipeline import check_text
from gpss2simpy.verifying.plain import verify
from simpy_gpss.plain import resources, simpy_parts
from support import cards

DECK = (
    "GENERATE 4,2,,,1 | TRANSFER ,In | GENERATE 6,3 | In QUEUE Line | SEIZE Desk | DEPART Line"
    " | ADVANCE 2,1 | RELEASE Desk | TEST E F$Desk,0,Out | SAVEVALUE Idle+,1 | Out TERMINATE"
    " | GENERATE 5,2 | ADVANCE 2,1 | QUEUE Wait | TEST G X$Idle,2 | SAVEVALUE Idle-,2 | DEPART Wait"
    " | TERMINATE | GENERATE 300 | TERMINATE 1 | START 1"
)


def is_identical(edit=lambda source: source):
    checked = check_text(cards(DECK), Options("classic"))
    try:
        return verify(checked, edit(emit(checked.program).source)).kind == "identical"
    except NotProved:
        return False


@pytest.fixture(autouse=True)
def few_replications(monkeypatch):
    monkeypatch.setattr("gpss2simpy.verifying.plain.equivalence.BUDGET", 1)


def replacing(old, new):
    def edit(source):
        assert old in source
        return source.replace(old, new)

    return edit


def test_with_all_rules():
    assert is_identical()


def test_request_that_pauses_although_it_is_granted(monkeypatch):
    monkeypatch.setattr(resources, "settle", simpy_parts.fire)
    assert not is_identical()


def test_release_that_hands_over_a_step_later(monkeypatch):
    at_once = resources.Equipment._pass_on

    def later(resource):
        simpy_parts.call(resource._stage.env, simpy.events.NORMAL, lambda _: at_once(resource))

    monkeypatch.setattr(resources.Equipment, "_pass_on", later)
    assert not is_identical()


def test_events_without_their_priority(monkeypatch):
    for module in (simpy_parts, resources):
        monkeypatch.setattr(module, "rank", lambda priority: simpy.events.NORMAL)
    assert not is_identical()


def test_waiting_test_that_does_not_test_again():
    assert not is_identical(replacing("while self.idle.value", "if self.idle.value"))


def test_source_that_lets_the_new_process_move_first():
    def edit(source):
        head, *starts = source.split("            self.env.process(")
        pause = ")\n            yield self.env.timeout(0)\n"
        return "            self.env.process(".join(
            [head, *(s.replace(")\n", pause, 1) for s in starts)]
        )

    assert not is_identical(edit)
