"""What saves the kernel time must not show in a figure."""

import random
import subprocess
import sys

import pytest
import simpy

from random_decks import contended_deck, waiting_deck
from simpy_gpss import Limits, SimulationError
from support import MM1, SAMPLES, model_class, stop


class SlowEnvironment(simpy.Environment):
    """A model never sets the clock of a subclass itself."""


@pytest.mark.parametrize("dialect", ["classic", "world", "h", "ibm"])
@pytest.mark.parametrize("seed", range(15))
def test_same_report_while_watched(seed, dialect):
    model = model_class(contended_deck(random.Random(seed)), dialect)
    slow = model(SlowEnvironment())
    slow.trace.start(lambda record: None)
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


def test_refused_seize_restarts_no_scan():
    model = model_class(
        "GENERATE 1,,,1,2 | TEST E X1,1 | SAVEVALUE 2,AC1 | TERMINATE"
        " | GENERATE 1,,,1 | SEIZE 1 | ADVANCE 4 | RELEASE 1 | SAVEVALUE 3,1 | SEIZE 1"
        " | ADVANCE 50 | RELEASE 1 | TERMINATE"
        " | GENERATE 2,,,1,1 | ADVANCE 3 | TEST E X3,1 | SAVEVALUE 1,1 | TERMINATE"
        " | GENERATE 3,,,1 | SEIZE 1 | RELEASE 1 | TERMINATE | GENERATE 100 | TERMINATE 1",
        "h",
    )()
    assert model.run(1).savevalues.value[2] == 55


@pytest.mark.parametrize("dialect", ["classic", "world", "h"])
@pytest.mark.parametrize("seed", range(25))
def test_crowd_fares_as_its_members_would(seed, dialect):
    model = model_class(waiting_deck(random.Random(seed)), dialect)
    one_by_one = type("Deck", (model,), {"runtime_format": 1})
    assert model().run().report() == one_by_one().run().report()


@pytest.mark.parametrize("dialect", ["world", "h"])
@pytest.mark.parametrize(
    "wait",
    ["GATE NU 1", "TRANSFER BOTH,Desk,Other", "TEST E (F1+F3),0 | PRIORITY 0"],
)
def test_waiters_on_one_condition_are_tested_together(wait, dialect):
    deck = (
        f"GENERATE 1,,,500 | PRIORITY (XN1@2) | {wait} | Desk SEIZE 1 | ADVANCE 9 | RELEASE 1"
        " | TERMINATE 1 | Other SEIZE 2 | ADVANCE 9 | RELEASE 2 | TERMINATE 1 | START 500"
    )
    model, tests = model_class(deck, dialect)(), []
    sys.setprofile(lambda frame, event, _: tests.append((event, frame.f_code.co_name)))
    try:
        model.run()
    finally:
        sys.setprofile(None)
    assert 500 <= tests.count(("call", "<lambda>")) < 10 * 500


def test_waiter_keeps_a_condition_whose_variable_another_changes():
    passed = []

    class Rounds(model_class("GENERATE 10 | SAVEVALUE Level+,1 | TERMINATE 1")):
        def setup(self):
            super().setup()
            self.generate(self.climb, 1, limit=3)

        def climb(self, xact):
            for step in (1, 2):
                yield xact.wait_until(lambda: self.level.value >= step)  # noqa: B023
                passed.append((step, self.clock))

    Rounds().run(3)
    assert passed == [(1, 10)] * 3 + [(2, 20)] * 3


@pytest.mark.parametrize("growth", [0.4, 0.5, 0.6])
def test_line_keeps_its_order_through_any_withdrawals(growth):
    """A line that stays short is a list; one that grows becomes a heap, until it is empty again."""
    rng = random.Random(1)
    model = model_class("GENERATE 999999 | SEIZE Desk | TERMINATE")()
    desk, expected = model.facilities["DESK"], []
    owner = desk.request()
    for _ in range(2000):
        if not expected or rng.random() < growth:
            expected.append(desk.request(priority=rng.randrange(4)))
            expected.sort(key=lambda request: -request.priority)
        elif rng.random() < 0.6:
            expected.pop(rng.randrange(len(expected))).cancel()
        else:
            desk.release(owner)
            owner = expected.pop(0)
            assert desk.users == [owner]
        assert len(expected) > 30 or desk.queue == expected
    assert desk.queue == expected


def test_private_environment_has_the_time_when_it_is_first_asked():
    seen = []

    class Looking(model_class("GENERATE 7 | ADVANCE 2 | TERMINATE 1")):
        def setup(self):
            super().setup()
            self.generate(self.look, first=100, limit=1)

        def look(self, xact):
            seen.append(self.env.now)
            yield self.env.timeout(5)
            seen.append(self.clock)

    assert Looking().run(50).clock == 50 * 7 + 2
    assert seen == [100, 105]


def test_private_environment_has_the_time_after_each_run():
    model = model_class("GENERATE 7 | TERMINATE 1")()
    model.run(10)
    model.run(10)
    assert model.env.now == 140


@pytest.mark.parametrize("begins_at", [0, 4])
def test_private_environment_keeps_its_time_when_a_rate_is_first_to_ask(begins_at):
    class Rising(model_class("GENERATE 2 | TERMINATE 1")):
        def setup(self):
            super().setup()
            self.level = 0.0
            self.generate(self.begin, first=begins_at, limit=1)

        def begin(self, xact):
            self.integrate("level", lambda: 0 * self.env.now + 1)

    model = Rising()
    model.run(5)
    assert model.env.now == 10
    assert model.level == pytest.approx(10 - begins_at)


@pytest.mark.parametrize("dialect", ["world", "h"])
def test_full_storage_that_returns_lets_in_one_who_asks_for_no_units(dialect):
    deck = (
        "Pool STORAGE 1 | GENERATE ,,1,1 | ENTER Pool | SUNAVAIL Pool | ADVANCE 5 | SAVAIL Pool"
        " | ADVANCE 50 | TERMINATE 1"
        " | GENERATE ,,2,1 | ENTER Pool,0 | TERMINATE 1 | START 1"
    )
    assert model_class(deck, dialect)().run().clock == 6
