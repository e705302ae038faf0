"""The scheduler and the commonest blocks take short ways where they can, which must not show."""

import random
import subprocess
import sys

import pytest
import simpy

from random_decks import contended_deck
from simpy_gpss.randomness.alias import AliasTable
from simpy_gpss.randomness.generators import Generator, Minuteman
from support import MM1, SAMPLES, model_class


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


@pytest.mark.parametrize("size", [1, 2, 5, 24, 300])
def test_alias_draw_in_one_go_equals_its_three_draws(size):
    rng = random.Random(size)
    edges = [0, *sorted(round(rng.random(), 4) for _ in range(size - 1)), 1]
    table = AliasTable(edges, [(y, rng.choice([None, 0.5])) for y in range(size)])
    fused, plain = Minuteman(7), Minuteman(7)
    assert all(fused.from_alias(table) == Generator.from_alias(plain, table) for _ in range(5000))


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
