"""Edits that the guide suggests, in files whose deck had no need of them."""

import pytest

from gpss2simpy import translate
from gpss2simpy.models.loading import execute_plain
from simpy_gpss import SimulationError
from support import cards

ONE_JOB = "GENERATE 10,,,1 | SEIZE Desk | ADVANCE 20 | RELEASE Desk | TERMINATE 1 | START 1"


def edited(deck, old="", new=""):
    source = translate(cards(deck), "world", plain=True)
    assert old in source
    return execute_plain(source.replace(old, new))


def outage(model):
    yield model.env.timeout(15)
    model.desk.available = False
    yield model.env.timeout(7)
    model.desk.available = True


def breakdown(model):
    yield model.env.timeout(15)
    with model.desk.request(preempt=True) as request:
        yield request
        yield model.env.timeout(7)


@pytest.mark.parametrize("disturbance", [outage, breakdown])
def test_an_owner_in_env_timeout_stands_still(disturbance):
    model = edited(ONE_JOB)()
    model.env.process(disturbance(model))
    assert model.run().clock == 10 + 20 + 7


def test_a_stock_resource_goes_through_clear():
    deck = (
        "GENERATE 5 | QUEUE Line | SEIZE Desk | DEPART Line | ADVANCE 7 | RELEASE Desk"
        " | TERMINATE 1 | START 10 | CLEAR | START 20 | CLEAR | START 5"
    )
    model = edited(deck, 'self.facility("DESK")', "simpy.Resource(self.env)")()
    model.run()
    assert [report.clock for report in model.reports] == [5 + 7 * n for n in (10, 20, 5)]


def test_who_gives_up_leaves_the_chain():
    deck = (
        "GENERATE 10 | LINK Pile,FIFO | Out TERMINATE"
        " | GENERATE 95 | UNLINK Pile,Out,1 | TERMINATE 1 | START 1"
    )
    wait = "yield self.pile.link()"
    (row,) = edited(deck, wait, f"{wait} | self.env.timeout(3)")().run().rows["chains"]
    assert (row["entries"], row["content"], row["max"]) == (9, 0, 1)


def test_a_fraction_of_a_unit_is_an_error():
    deck = "Crew STORAGE 5 | GENERATE 7 | ENTER Crew,2 | LEAVE Crew,2 | TERMINATE 1 | START 1"
    with pytest.raises(SimulationError, match="whole"):
        edited(deck, ".get(2)", ".get(0.9)")().run()
