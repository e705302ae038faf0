"""The scheduler and the commonest blocks take short ways where they can, which must not show."""

import random
import subprocess
import sys

import pytest
import simpy

from random_decks import contended_deck
from simpy_gpss import Limits, SimulationError
from support import MM1, SAMPLES, model_class, stop


class SlowEnvironment(simpy.Environment):
    """A model never sets the clock of a subclass itself."""


@pytest.mark.parametrize("dialect", ["classic", "world", "h", "ibm"])
@pytest.mark.parametrize("seed", range(15))
def test_same_report_by_the_long_way(seed, dialect):
    model = model_class(contended_deck(random.Random(seed)), dialect)
    slow = model(SlowEnvironment())
    slow.trace.start(lambda record: None)
    for facility in slow.facilities.values():
        facility._complicate()
    assert slow.run().report() == model().run().report()


def test_ended_transactions_are_freed_at_once():
    model = model_class(MM1)()
    model.run(1000)
    blocks = sys.getallocatedblocks()
    model.run(20_000)
    assert sys.getallocatedblocks() - blocks < 2000


def test_run_does_not_import_pandas():
    command = [sys.executable, "-X", "importtime", "-m", "gpss2simpy", "run", SAMPLES / "cnc.gps"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "simpy_gpss" in imported
    assert not [name for name in ("pandas", "scipy", "matplotlib") if f" {name}\n" in imported]


@pytest.mark.parametrize("dialect", ["world", "h"])
def test_split_loop_without_time_is_stopped(dialect):
    deck = "GENERATE 1,,,1 | Loop1 SPLIT 1,Loop1 | TERMINATE | GENERATE 9 | TERMINATE 1 | START 1"
    assert "the clock never moves" in str(stop(deck, dialect, limits=Limits(steps=20_000)))


@pytest.mark.parametrize("traced", [False, True])
@pytest.mark.parametrize(
    ("gap", "value", "block"), [("1", "(1/X2)", 2), ("(2/(1-AC1/2)/1)", "1", 1)]
)
def test_error_names_its_block(traced, gap, value, block):
    model = model_class(f"GENERATE {gap} | SAVEVALUE 1,{value} | TERMINATE 1 | START 2")()
    if traced:
        model.trace.start()
    with pytest.raises(SimulationError) as caught:
        model.run()
    assert caught.value.block == block


@pytest.mark.parametrize("complicated", [False, True])
def test_refused_seize_restarts_no_scan(complicated):
    model = model_class(
        "GENERATE 1,,,1,2 | TEST E X1,1 | SAVEVALUE 2,AC1 | TERMINATE"
        " | GENERATE 1,,,1 | SEIZE 1 | ADVANCE 4 | RELEASE 1 | SAVEVALUE 3,1 | SEIZE 1"
        " | ADVANCE 50 | RELEASE 1 | TERMINATE"
        " | GENERATE 2,,,1,1 | ADVANCE 3 | TEST E X3,1 | SAVEVALUE 1,1 | TERMINATE"
        " | GENERATE 3,,,1 | SEIZE 1 | RELEASE 1 | TERMINATE | GENERATE 100 | TERMINATE 1",
        "h",
    )()
    if complicated:
        model.facilities[1]._complicate()
    assert model.run(1).savevalues.value[2] == 55
