"""A slip in hand-written Python is an error at its line, in a run and from `check`."""

from pathlib import Path

import pytest
import simpy

from gpss2simpy import translate
from gpss2simpy.models.loading import execute
from simpy_gpss import SimulationError, replicate
from support import cards, model_class

DECK = cards(
    "Come GENERATE 10 | LOGIC R Door | SEIZE Desk | ADVANCE 3 | RELEASE Desk | TERMINATE 1 | START 5"
)
END = "        return xact.terminate(1, at=6)\n"
HELPERS = """
    def again(self, xact):
        yield xact.advance(1)

    def is_late(self):
        return self.clock > 99
"""


def edited(line):
    source = translate(DECK, "world").replace(END, f"        {line}\n{END}{HELPERS}")
    return source, source[: source.index(line)].count("\n") + 1


@pytest.mark.parametrize(
    "line",
    [
        "yield self.again",
        "yield self.again(xact)",
        "yield lambda: self.desk.busy",
        "yield xact.buffer",
        "yield xact.transfer(self.again)",
        "xact.test(lambda: False)",
        "yield xact.gate(self.is_late)",
        "yield xact.test(n > 1 for n in (0, 1))",
        "yield xact.chance(lambda: 0.5)",
        "yield xact.advance(lambda: 3)",
        "yield xact.save(self.savevalue(1), self.is_late)",
        "yield xact.wait_until(self.clock > 1)",
        "yield xact.wait_until(self.desk.free)",
        "yield xact.wait_until(lambda: self.is_late)",
        "yield xact.transfer_both(self.desk.busy, lambda: True)",
        "yield xact.split(1, self.again(xact))",
        "yield xact.select(1, 1, 2, where=True)",
        "yield xact.seize(self.desk) | self.env.timeout(1)",
    ],
)
def test_function_and_value_mixed_up(cli, line):
    source, number = edited(line)
    with pytest.raises(SimulationError) as caught:
        execute(source)().run()
    assert caught.value.python_line == number
    Path("shop.py").write_text(source)
    status, out, _ = cli("check", "shop.py")
    assert (status, f"shop.py:{number}:" in out) == (1, True)


@pytest.mark.parametrize("line", ["return self.again(xact)", "return xact.advance(1)"])
def test_wrong_return(cli, line):
    source, number = edited(line)
    with pytest.raises(SimulationError, match="no method|`yield` is missing"):
        execute(source)().run()
    Path("shop.py").write_text(source)
    assert f"shop.py:{number}:" in cli("check", "shop.py").out


def test_entity_is_no_condition():
    with pytest.raises(SimulationError, match="logic switch DOOR.*always count as true"):
        execute(edited("yield xact.gate(self.door)")[0])().run()


def test_check_passes_what_is_meant(cli):
    line = "yield xact.wait_until(self.is_late); yield from self.again(xact); return self.again"
    Path("shop.py").write_text(edited(line)[0])
    assert cli("check", "shop.py").status == 0


# Conditions that nothing announces


def waiting(condition, env=None, **keywords):
    class Waiting(model_class("GENERATE 10 | SAVEVALUE Ticks+,1 | TERMINATE 1", "world")):
        is_open = passed_at = False

        def setup(self):
            super().setup()
            self.gate = self.switch("GATE", True)
            self.generate(self.wait, first=1, limit=1)
            self.generate(self.open, first=25, limit=1)

        def wait(self, xact):
            yield xact.wait_until(lambda: condition(self), **keywords)
            self.passed_at = self.clock

        def open(self, xact):
            self.is_open = True

    return Waiting(env)


@pytest.mark.parametrize("keywords", [{}, {"within": 40}])
@pytest.mark.parametrize(
    "condition",
    [
        lambda model: model.env.now >= 25,
        lambda model: model.is_open,
        lambda model: model.gate.value and model.is_open,
        lambda model: model.gate.value and model.env.now >= 25,
        lambda model: model.ticks.value > 0 and model.is_open,
    ],
)
def test_wait_on_what_is_no_entity(condition, keywords):
    with pytest.raises(SimulationError, match="plain attribute") as caught:
        waiting(condition, **keywords).run(9)
    assert (caught.value.verb, caught.value.python_file) == ("TEST", __file__)
    assert caught.value.clock <= 30


def test_wait_on_an_attribute_that_the_host_sets():
    env, orders = simpy.Environment(), []
    model = waiting(lambda model: model.gate.value and orders, env)
    env.timeout(43).callbacks.append(orders.append)
    with pytest.raises(SimulationError, match="plain attribute"):
        env.run(model.start(9))


@pytest.mark.parametrize(
    ("condition", "time"),
    [
        (lambda model: model.clock >= 25, 25),
        (lambda model: model.ticks.value >= 4 and model.env.now > 0, 40),
        (lambda model: model.ticks.value > 99, False),
    ],
)
def test_wait_that_hears_of_its_changes(condition, time):
    model = waiting(condition)
    model.run(9)
    assert model.passed_at == time


def test_average_that_drifts_is_tested_as_in_a_deck():
    deck = (
        "GENERATE ,,,1 | SEIZE Desk | ADVANCE 10 | RELEASE Desk | Low TEST L FR$Desk,400"
        " | TERMINATE | GENERATE 10 | TERMINATE 1 | START 9"
    )
    source = translate(cards(deck), "world")
    by_hand = execute(source.replace(", at=5)", ")"))().run()
    assert by_hand.blocks.entries[6] == execute(source)().run().blocks.entries[6] == 0


def test_decks_test_that_was_edited_to_read_the_environment():
    deck = "GENERATE 1 | TEST G X1,7 | TERMINATE | GENERATE 10 | TERMINATE 1 | START 9"
    source = translate(cards(deck), "world").replace(
        "self.savevalue_1.value > 7", "self.env.now > 7"
    )
    with pytest.raises(SimulationError, match=r"env\.now"):
        execute(source)().run()


@pytest.mark.parametrize("runtime_format", [1, 2, 3])
@pytest.mark.parametrize("test", ["TEST E 1,2", "TEST E Flag,1", "TEST E P1,5", "TEST E X1,Flag"])
def test_decks_test_that_never_holds_waits(test, runtime_format):
    model = model_class(
        "Flag EQU 7 | PROCEDURE Raise() BEGIN Flag = 1; RETURN 0; END;"
        f" | GENERATE 1,,,2 | ASSIGN 1,0 | {test} | TERMINATE"
        " | GENERATE 10 | PLUS (Raise()) | TERMINATE 1"
    )
    stored = type("Deck", (model,), {"runtime_format": runtime_format})
    assert stored().run(5).blocks.current[2] == 2


def test_hand_written_condition_is_tested_for_each_who_waits():
    class Lottery(model_class("GENERATE 10 | SAVEVALUE Round+,1 | TERMINATE 1")):
        def setup(self):
            super().setup()
            self.generate(self.wait, 1, limit=3)

        def is_third(self):
            return self.round.value > 0 and self.xact_number() == 3

        def wait(self, xact):
            self.xact_number = lambda env=self.env: ranks[env.active_process]
            ranks[xact] = len(ranks) + 1
            yield xact.wait_until(self.is_third)
            winners.append((ranks[xact], self.clock))

    ranks, winners = {}, []
    Lottery().run(3)
    assert winners == [(3, 10)]


# Blocks that the class's source does not show


def without_source(source):
    exec(source, names := {"__name__": "shop"})  # noqa: S102
    return names["Deck"]


def test_pasted_number_is_found_by_a_run_without_source():
    source, number = edited("yield xact.advance(1, at=4)")
    with pytest.raises(
        SimulationError, match=f"line {number - 2} and line {number} both have at=4"
    ):
        without_source(source)().run()


def test_added_blocks_are_found_by_a_run_without_source():
    source, number = edited("yield xact.advance(1, at=40); xact.mark(); xact.mark()")
    blocks = without_source(source)().run().blocks
    assert blocks.loc[40:, ["python_line", "entries"]].values.tolist() == [[number, 5]] * 3


def test_pasted_number_in_a_helper_function():
    source, _ = edited("yield from rest(xact)")
    with pytest.raises(ValueError, match="both have at=4"):
        execute(f"{source}\ndef rest(xact):\n    yield xact.advance(1, at=4)\n")


def test_blocks_that_only_a_run_finds_line_up_in_an_experiment():
    def once(who):
        yield who.advance(1)

    def often(who):
        for _ in range(10):
            yield who.advance(1)

    class Either(model_class("Come GENERATE 50,,,1 | TERMINATE 1 | START 1")):
        def come(self, xact):
            for part in (once, often) if self.rng("order").random() < 0.5 else (often, once):
                yield from part(xact)
            return xact.terminate(1, at=2)

    runs = replicate(Either, 8, seed=1, jobs=1).runs.query("section == 'blocks'")
    assert sorted(map(tuple, runs.groupby("name").value.unique())) == [(1,), (1,), (1,), (10,)]
