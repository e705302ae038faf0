"""No deck, and no call from Python however wrong, may crash the compiled kernel."""

import gc
import importlib
import pkgutil
import random
from contextlib import suppress

import pytest

import simpy_gpss.kernel
from random_decks import disturbed_deck
from simpy_gpss import Limits
from simpy_gpss.kernel.signals import Redirect
from support import model_class

MODEL = model_class(
    "Pool STORAGE 2 | Grid MATRIX ,2,2 | Stay TABLE M1,0,1,5 | GENERATE 1 | QUEUE 1 | JOIN 1"
    " | TRANSFER .5,,Shelf | GATE NU 1 | SEIZE 1 | ENTER Pool | ADVANCE 5 | LEAVE Pool | RELEASE 1"
    " | SAVEVALUE 1,1 | LOGIC S 1 | TERMINATE 1 | Shelf LINK 1,FIFO"
)
ODD = [None, 0, 1, -1, 3, 2.5, 2**70, float("nan"), float("inf"), "", "PR", (), [], {}, print]


def call_at_random(rng, things, rounds):
    for _ in range(rounds):
        thing = rng.choice(things)
        name = rng.choice([name for name in dir(thing) if not name.startswith("_")] or ["__str__"])
        arguments = [rng.choice(rng.choice([ODD, things])) for _ in range(rng.randrange(4))]
        keywords = {"at": rng.choice(ODD)} if rng.random() < 0.3 else {}
        with suppress(Exception, Redirect):
            getattr(thing, name)(*arguments, **keywords)


@pytest.mark.parametrize("seed", range(20))
def test_wrong_calls_on_a_running_model(seed):
    model = MODEL(limits=Limits(steps=5000, transactions=500))
    model.rehearse()
    model.run(3)
    kinds = ("facilities", "storages", "queues", "tables", "chains", "matrices", "groups")
    entities = [entity for kind in kinds for entity in getattr(model, kind).values()]
    live = [model.transaction(number) for number in range(1, 30) if model.exists(number)]
    call_at_random(random.Random(seed), [*entities, *live, model.savevalue(1)], 300)
    with suppress(Exception):
        model.run(3, until=99)
    del model, entities, live
    gc.collect()
    assert MODEL().run(3).clock > 0


def test_objects_that_were_never_set_up():
    names = (module.name for module in pkgutil.iter_modules(simpy_gpss.kernel.__path__))
    modules = [importlib.import_module(f"simpy_gpss.kernel.{name}") for name in names]
    blanks = []
    for module in modules:
        for kind in vars(module).values():
            if isinstance(kind, type) and kind.__module__ == module.__name__:
                with suppress(TypeError):
                    blanks.append(kind.__new__(kind))
    call_at_random(random.Random(1), blanks, 20_000)
    assert len(blanks) > 30


def test_clear_frees_transactions_that_have_code_to_unwind():
    unwound = []

    class Guarded(model_class("GENERATE 10 | TERMINATE 1")):
        def setup(self):
            super().setup()
            self.generate(self.stay, 1, limit=5)

        def stay(self, xact):
            try:
                yield xact.advance(99)
            finally:
                unwound.append(xact.number)

    model = Guarded()
    model.run(1)
    model.clear()
    assert len(unwound) == 5


@pytest.mark.parametrize("block", ["ASSEMBLE 2", "GATHER 2"])
def test_clear_frees_the_last_member_of_a_meeting(block):
    deck = f"GENERATE 1,,,5 | {block} | TERMINATE | GENERATE 10 | TERMINATE 1"
    results = model_class(f"{deck} | START 1 | CLEAR | START 1")().run()
    assert results.blocks.entries[2] == 5


@pytest.mark.parametrize("seed", range(30))
def test_clear_leaves_nobody_in_a_block_after_any_disturbance(seed):
    model = model_class(disturbed_deck(random.Random(seed)))()
    assert model.run().clock > 0
    assert not model.results().blocks.current.any()
    assert not model.transactions().block.any()
