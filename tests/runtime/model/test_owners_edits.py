"""What an owner does to a generated file gives right figures, or an error at that line."""

import warnings

import pytest
import simpy
from scipy import stats

from gpss2simpy import translate
from gpss2simpy.models.loading import execute
from simpy_gpss import EditError, SimulationError, replicate
from support import cards, model_class

LINE = (
    "GENERATE 10,4 | QUEUE Line | SEIZE Desk | DEPART Line | ADVANCE 6,3 | RELEASE Desk"
    "{} | TERMINATE 1 | START 50"
)
END = "        return xact.terminate("


def edited(*lines, deck=LINE, dialect="world", before=END):
    added = "".join(f"        {line}\n" for line in lines)
    source = translate(cards(deck.format("")), dialect).replace(before, added + before, 1)
    number = source[: source.index(added)].count("\n") + 1
    return source, number


def failure(*lines):
    source, number = edited(*lines)
    with pytest.raises(SimulationError) as caught:
        execute(source)().run()
    return caught.value, number


STATION = (
    'yield xact.seize(self.facility("WASH"))',
    "yield xact.advance(9, 5)",
    'yield xact.release(self.facility("WASH"))',
)


@pytest.mark.parametrize("dialect", ["classic", "world", "h"])
def test_same_station_in_the_deck_and_in_its_python(dialect):
    source, first = edited(*STATION, dialect=dialect)
    model = execute(source)()
    model.trace.start()
    ours = model.run()
    deck = LINE.format(" | SEIZE Wash | ADVANCE 9,5 | RELEASE Wash")
    theirs = model_class(deck, dialect)().run()
    assert ours.clock == theirs.clock
    assert ours.facilities.sort_index().equals(theirs.facilities.sort_index())
    assert ours.queues.equals(theirs.queues)
    counts = ["verb", "entries", "current"]
    in_decks_order = ours.blocks.loc[[1, 2, 3, 4, 5, 6, 8, 9, 10, 7], counts]
    assert in_decks_order.values.tolist() == theirs.blocks[counts].values.tolist()
    assert list(ours.blocks.python_line[-3:]) == [first, first + 1, first + 2]
    assert {8, 9, 10} < {record.block for record in model.trace}


def test_added_watcher_sees_what_one_in_the_deck_would():
    pulse = "GENERATE 5,,,1 | SAVEVALUE Flag,1 | SAVEVALUE Flag,0 | TERMINATE"
    timer = "GENERATE 20 | TERMINATE 1 | START 1"
    watcher = "GENERATE ,,,1,5 | TEST E X$Flag,1 | SAVEVALUE Seen,AC1 | TERMINATE"

    class Watched(model_class(f"{pulse} | {timer}")):
        def setup(self):
            super().setup()
            self.generate(self.watch, limit=1, priority=5)

        def watch(self, xact):
            yield xact.wait_until(lambda: self.flag.value == 1)
            yield xact.save(self.savevalue("SEEN"), self.clock)

    in_deck = model_class(f"{pulse} | {watcher} | {timer}")().run()
    assert Watched().run().savevalues.value["SEEN"] == in_deck.savevalues.value["SEEN"] == 5


def test_pasted_number_is_refused_with_both_lines():
    source, number = edited("yield xact.advance(1, at=5)")
    with pytest.raises(EditError, match=f"line {number - 2} and line {number} both have at=5"):
        execute(source)


def test_invented_number_is_a_new_block():
    blocks = execute(edited("yield xact.advance(1, at=40)", "xact.mark()")[0])().run().blocks
    assert blocks.loc[[40, 41], ["verb", "entries"]].values.tolist() == [
        ["ADVANCE", 50],
        ["MARK", 50],
    ]


def test_block_in_a_function_of_the_owners():
    class Helped(model_class("Come GENERATE 10 | TERMINATE 1")):
        def come(self, customer):
            yield from rest(customer)
            return customer.terminate(1, at=2)

    def rest(who):
        yield who.advance(3)

    assert Helped().run(4).blocks.loc[3, ["verb", "entries"]].tolist() == ["ADVANCE", 4]


@pytest.mark.parametrize("line", ["xact.advance(2)", "xact.wait_until(lambda: self.desk.busy)"])
def test_forgotten_yield(line):
    error, number = failure(line)
    assert ("`yield` is missing" in error.cause, error.python_line) == (True, number)


def test_error_in_plain_python_is_at_its_line():
    error, number = failure("None + 1")
    assert error.cause.startswith("TypeError: unsupported operand")
    assert (error.python_line, error.block, error.after) == (number, None, "block 6 RELEASE")


def test_error_in_an_added_block_names_it():
    error, number = failure("yield xact.advance(1 / 0)")
    assert (error.block, error.verb, error.python_line, error.line) == (8, "ADVANCE", number, None)


def arrivals(**keywords):
    model, seen = model_class("GENERATE 999 | TERMINATE 1")(), []
    source = model.generate(lambda xact: seen.append(model.clock), **keywords)
    model.start()
    return model, source, seen


def test_all_arrive_when_the_intervals_run_out():
    model, _, seen = arrivals(interval=iter([5, 7, 9]).__next__)
    model.env.run(until=99)
    assert seen == [5, 12, 21]


def test_arrivals_at_given_times():
    model, source, seen = arrivals(times=[0, 5, 5, 12.1, 21, 40])
    model.env.run(until=10)
    source.enabled = False
    model.env.run(until=15)
    source.enabled = True
    model.env.run(until=99)
    assert seen == [0, 5, 5, 21, 40]
    with pytest.raises(SimulationError, match="3 follows 5"):
        arrivals(times=[5, 3])[0].env.run(until=9)


def across_a_pause(wait):
    deck = "GENERATE 1,,,1 | SEIZE Desk | ADVANCE 6 | RELEASE Desk | TERMINATE | GENERATE 10 | TERMINATE 1"
    model = execute(edited(f"yield {wait}", deck=deck, before="        yield xact.release")[0])()
    model.env.run(model.start(1))
    model.env.run(until=model.env.now + 4)
    model.env.run(model.start(2))
    return model.results().facilities.mean_time["DESK"]


def test_timeout_leaves_out_a_pause_between_starts():
    assert across_a_pause("self.env.timeout(15)") == 21
    with pytest.raises(SimulationError, match="rested between two starts"):
        across_a_pause("self.env.timeout(15) | self.env.event()")


@pytest.mark.parametrize("until", [None, 100])
def test_environment_that_runs_without_a_start_warns(until):
    model = model_class(LINE.format(""))(simpy.Environment())
    with pytest.warns(RuntimeWarning, match=r"model\.start\(\)"):
        model.env.run(until)


def test_later_start_needs_no_warning():
    model = model_class(LINE.format(""))()

    def manager():
        yield model.env.timeout(5)
        yield model.start(1)

    model.env.process(manager())
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        model.env.run(until=100)
        assert model.results().blocks.entries[7] == 1


def test_own_random_numbers_follow_the_seed():
    class Washed(model_class("Come GENERATE 10 | TERMINATE 1 | START 5")):
        def come(self, xact):
            yield xact.advance(stats.gamma.rvs(2, random_state=self.rng("wash")))
            return xact.terminate(1, at=2)

    first, again = (replicate(Washed, 3, seed=1, jobs=1).runs for _ in range(2))
    assert first.equals(again)
    assert first.query("section == 'clock'").value.nunique() == 3
    assert Washed().rng("a").random() != Washed().rng("b").random()


def test_parameters_hold_anything_under_any_letter_case():
    deck = "Slot EQU 2 | GENERATE 1 | ASSIGN Due,7 | ASSIGN Slot,4 | ADVANCE P$Due | TERMINATE 1 | START 1"
    lines = [
        'xact.p["due"] += xact.p.get("slot")',
        'xact.p["route"] = [1, 2]',
        'assert "Route" in xact.p',
    ]
    results = execute(edited(*lines, deck=deck, before="        yield xact.advance")[0])().run()
    assert results.clock == 12
    assert "[1, 2]" in results.report()
