"""`model.step` and `model.stop` do what the commands STEP and STOP do."""

import runpy

import pytest

from simpy_gpss import ParameterError
from support import ROOT, cards, model_class

DECK = (
    "GENERATE 3 | ASSIGN 1,2 | TEST L Q$Line,3,Out | MARK | Round ASSIGN 2+,1 | LOOP 1,Round"
    " | SPLIT 1,Out | TRANSFER .5,,Desk | TRANSFER PICK,One,Two | One MARK | Two TRANSFER SBR,Back,3"
    " | Desk QUEUE Line | SEIZE Desk | DEPART Line | ADVANCE 5 | RELEASE Desk | TRANSFER ,Out"
    " | Back TRANSFER P,3,1 | Out TERMINATE 1"
)
CARDS = "GENERATE 3 | BLET XF1=XF1+1 | BLET PF1=4 | TEST E PF1,4,Out | MARK | Out TERMINATE 1"
MODEL = model_class(DECK)


def state(model):
    rows = model.results().rows
    return model.clock, rows["blocks"], rows["current_events"], rows["future_events"]


@pytest.mark.parametrize("dialect", ["world", "classic", "h"])
def test_each_step_is_one_entry(dialect):
    deck = CARDS if dialect == "h" else DECK.replace("ADVANCE 5", "ADVANCE 1")
    model = model_class(deck, dialect)()
    model.trace.start()
    for entries in range(1, 90):
        model.step(1)
        assert len(model.trace) == entries
    straight = type(model)()
    straight.step(89)
    assert state(straight) == state(model)


def test_step_ends_after_the_action_of_a_block_in_plain_python():
    model = model_class(CARDS, "h")()
    model.step(2)
    assert [row["value"] for row in model.results().rows["savevalues"]] == [1]


@pytest.mark.parametrize("transaction", [0, 3])
@pytest.mark.parametrize("block", range(2, 20))
def test_stop_pauses_where_the_command_does(block, transaction):
    by_command = model_class(f"{DECK} | STOP {transaction or ''},{block}")()
    model = MODEL()
    model.stop(transaction, block)
    for each in (by_command, model):
        each.run(40)
    if not transaction:
        assert model.entries(block) == 0
    for _ in range(3):
        assert state(model) == state(by_command)
        for each in (by_command, model):
            each.resume()
    model.stop(on=False)
    model.resume()
    assert model.results().report() == MODEL().run(40).report()


def test_stop_that_is_set_during_a_run():
    model = MODEL()
    model.run(until=20)
    before = model.entries(4)
    model.stop(block=4)
    model.run(until=99)
    assert (model.entries(4), model.residents(3)) == (before, 1)


def test_stored_file_pauses_at_its_next_yield():
    names = runpy.run_path(str(ROOT / "tests/released/format_1/classic_workshop.py"))
    model = next(kind for kind in names.values() if getattr(kind, "blocks", None))()
    model.stop(block=2)
    model.run()
    assert model.entries(2) == 1
    model.stop(on=False)
    model.resume()
    assert model.results().report() == type(model)().run().report()


def test_step_needs_an_entry():
    with pytest.raises(ParameterError):
        MODEL().step(0)


@pytest.mark.parametrize(
    ("commands", "place"),
    [
        ("STEP 2", "transaction 1 has entered block 2"),
        ("STEP 2 | REPORT", "transaction 1 has entered block 2"),
        ("STOP ,3 | START 5", "transaction 1 is about to enter block 3"),
    ],
)
def test_command_line_says_where_a_paused_run_stands(cli, commands, place):
    status, out, err = cli("run", "deck.gps", "--dialect=world", deck=cards(f"{DECK} | {commands}"))
    assert (status, out.count("END TIME")) == (0, 1)
    assert f"paused at clock 3: {place}" in err


def test_command_line_says_nothing_of_a_pause_that_is_over(cli):
    deck = cards(f"{DECK} | STEP 2 | START 5")
    assert "paused" not in cli("run", "deck.gps", "--dialect=world", deck=deck).err
