"""Generated files that their owner changes."""

from pathlib import Path

import pytest
import simpy

from gpss2simpy import translate
from gpss2simpy.models.loading import execute
from simpy_gpss import FORMAT, FormatError, SimulationError
from support import cards, model_class, stop

DECK = cards("GENERATE 10,,,1 | SEIZE Desk | ADVANCE 3 | RELEASE Desk | TERMINATE 1 | START 1")
RELEASE = "        yield xact.release("


def with_lines(*lines):
    added = "".join(f"        {line}\n" for line in lines)
    source = translate(DECK, "world").replace(RELEASE, added + RELEASE)
    return execute(f"import simpy\n{source}")()


def test_changing_a_number_changes_the_run():
    assert execute(translate(DECK).replace("advance(3,", "advance(30,"))().run().clock == 40


def test_any_simpy_event_between_two_blocks():
    model = with_lines(
        "assert self.env.active_process is xact",
        "got = yield self.env.timeout(0.5, 'late') & self.env.timeout(2)",
        "yield self.store.put(len(got.events))",
        "yield xact.advance((yield self.store.get()))",
    )
    model.store = simpy.Store(model.env)
    results = model.run()
    assert (results.clock, list(results.blocks.entries)) == (17, [1] * 6)


def test_failed_event_is_raised_in_the_transaction():
    model = with_lines(
        "try:",
        "    yield self.env.event().fail(KeyError())",
        "except KeyError:",
        "    yield xact.advance(1)",
    )
    assert model.run().clock == 14


def test_transaction_can_be_interrupted():
    model = with_lines("try:", "    yield xact.advance(50)", "except simpy.Interrupt:", "    pass")
    finished = model.start(1)
    model.env.run(until=20)
    model.facilities["DESK"].users[0].proc.interrupt()
    model.env.run(finished)
    assert model.clock == 20


def test_owners_exception_is_located_and_kept():
    with pytest.raises(SimulationError, match=r"KeyError.*block 3 ADVANCE") as caught:
        with_lines("{}[1]").run()
    assert isinstance(caught.value.__cause__, KeyError)


@pytest.mark.parametrize(
    ("deck", "place"),
    [
        ("GENERATE 4 | MARK | ADVANCE (1/Q1) | TERMINATE 1", (3, 3, 1, 4)),
        ("GENERATE 4 | TRANSFER ,Bad | TERMINATE | Bad TEST E P9,1 | TERMINATE 1", (4, 4, 1, 4)),
        ("GENERATE 4 | MARK | SEIZE 1 | SEIZE 1 | TERMINATE 1", (4, 4, 1, 4)),
        ("GENERATE 4 | TERMINATE 1 | GENERATE (1/Q1) | TERMINATE", (3, 3, None, 0)),
    ],
)
def test_error_names_block_line_transaction_and_clock(deck, place):
    error = stop(f"{deck} | START 1")
    assert (error.block, error.line, error.transaction, error.clock) == place


def test_trace(cli):
    model = model_class(DECK)()
    model.trace.start()
    model.run()
    frame = model.trace.to_frame()
    assert list(frame.verb) == ["GENERATE", "SEIZE", "ADVANCE", "RELEASE", "TERMINATE"]
    assert list(frame.clock) == [10, 10, 10, 13, 13]
    assert cli("run", "deck.gps", "--trace", deck=DECK).err.count("transaction 1 ") == 5


def test_runtime_too_old_says_so():
    with pytest.raises(FormatError, match="needs runtime format 99"):
        execute(translate(DECK).replace(f"runtime_format = {FORMAT}", "runtime_format = 99"))


def test_output_is_overwritten_only_while_untouched(cli):
    target, arguments = Path("model.py"), ("translate", "deck.gps", "-o", "model.py")
    assert cli(*arguments, deck=DECK).status == 0
    target.write_bytes(target.read_bytes().replace(b"\n", b"\r\n"))
    assert cli(*arguments, deck=DECK.replace("3", "4")).status == 0
    generated = target.read_text()
    assert "advance(4," in generated
    for precious in (generated.replace("advance(4,", "advance(5,"), generated + "x = 1\n", "mine"):
        target.write_text(precious)
        refused = cli(*arguments)
        assert (refused.status, target.read_text()) == (1, precious)
        assert "--force" in refused.err
    assert cli(*arguments, "--force").status == 0
    assert cli("translate", "deck.gps", "-o", "deck.gps", "--force").status == 1


def test_condition_behind_transfer_both_stands_once():
    deck = "GENERATE 1 | TRANSFER BOTH,,Out | TEST L X$Sum,3 | SAVEVALUE Sum+,1 | Out TERMINATE 1"
    source = translate(cards(deck), "world")
    assert source.count("< 3") == 1
    assert execute(source.replace("< 3", "< 1"))().run(9).savevalues.value["SUM"] == 1
