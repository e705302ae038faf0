"""`model.sources`, and recorded arrivals, for both kinds of model. Figures are worked out by hand."""

import random
from functools import cache

import numpy as np
import pandas as pd
import pytest
import simpy

import simpy_gpss
from gpss2simpy import translate
from gpss2simpy.verifying.plain.figures import differences
from simpy_gpss import Deadlock, ParameterError, SimulationError
from support import cards

pytestmark = pytest.mark.filterwarnings("ignore::gpss2simpy.DeckWarning")

TILL = (
    "Shopper GENERATE 10 | QUEUE Line | SEIZE Till | DEPART Line | ADVANCE P$Items | RELEASE Till"
    " | TERMINATE 1 | START 100"
)
ROWS = {"time": [0, 0, 3, 20], "items": [4, 2, 5, 1]}
"""They are served from 0, 4, 6 and 20, after waits of 0, 4, 3 and 0."""


@cache
def written(deck, dialect, plain):
    namespace = {"__name__": "fed"}
    exec(translate(cards(deck), dialect, plain=plain), namespace)  # noqa: S102
    return [each for each in namespace.values() if hasattr(each, "deck")][-1]


@pytest.fixture(params=[False, True], ids=["exact", "plain"])
def kind(request):
    return lambda deck, dialect="world": written(deck, dialect, request.param)


def fed(model, frame=ROWS, label="shopper"):
    model.sources[label].feed(frame)
    return model


def check_till(results):
    assert results.clock == 21
    assert results.queues.mean_time["LINE"] == pytest.approx(7 / 4)
    assert results.facilities.utilization["TILL"] == pytest.approx(12 / 21)


@pytest.mark.parametrize(
    "frame", [pd.DataFrame(ROWS), ROWS, pd.DataFrame(ROWS).to_dict("records")], ids=type
)
def test_a_run_ends_when_its_recorded_arrivals_have_left(kind, frame):
    model = fed(kind(TILL)(), frame)
    check_till(model.run())
    assert len(model.reports) == 1


def test_a_hosts_run_ends_too(kind):
    model = fed(kind(TILL)(simpy.Environment(100)))
    model.env.run(model.start(100))
    check_till(model.results())


def test_snaps_end_too(kind):
    model = fed(kind(TILL)())
    check_till(model.simulate(100, snap=3))
    assert [each.clock for each in model.reports] == [11, 21]


def test_a_plain_method_takes_the_parameter_as_an_argument():
    assert "def shopper(self, items: float = plain.UNSET)" in translate(
        cards(TILL), "world", plain=True
    )


def test_without_the_column_the_run_stops(kind):
    with pytest.raises(SimulationError, match="is read before it is set"):
        kind(TILL)().run()


def test_an_arrival_that_is_stuck_is_a_deadlock(kind):
    deck = (
        "Shopper GENERATE 10 | SEIZE Till | TEST E X$Open,0 | RELEASE Till | TERMINATE 1 | START 9"
    )
    model = fed(kind(deck)(), {"time": [1]})
    model.savevalues["open"] = 1
    with pytest.raises(Deadlock):
        model.run()


def test_others_may_wait_for_ever(kind):
    model = fed(kind("GENERATE ,,,1 | GATE LS Never | TERMINATE | " + TILL)())
    check_till(model.run())


def test_starts_reset_and_clear(kind):
    model = fed(kind(TILL)())
    assert model.simulate(2).clock == 6
    model.reset()
    assert model.simulate(100).facilities.utilization["TILL"] == pytest.approx(6 / 15)
    with pytest.raises(Deadlock):
        model.simulate(1)
    model.clear()
    check_till(model.simulate(100))


def test_feeding_in_mid_run(kind):
    model = kind(TILL.replace("P$Items", "2"))()
    assert model.simulate(1).clock == 12
    with pytest.raises(ParameterError, match="row 0: time 11 has passed"):
        fed(model, {"time": [11]})
    assert fed(model, {"time": [12, 40]}).simulate(100).clock == 42
    assert model.results().facilities.entries["TILL"] == 3


def test_rows_replace_the_limit_and_the_first_time(kind):
    check_till(
        fed(kind(TILL.replace("GENERATE 10", "GENERATE 10,5,50,2").replace("100", "2"))()).run(9)
    )


def test_warm_up(kind):
    assert fed(kind(TILL)()).run(warmup=2).facilities.utilization["TILL"] == pytest.approx(6 / 15)
    with pytest.raises(SimulationError, match="within the warm-up"):
        fed(kind(TILL)()).run(warmup=5)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"time": [0, 5, 3, 20]}, "row c: time 3 follows 5"),
        ({"time": [-1, 0, 3, 20]}, "row a: time is -1"),
        ({"time": [0, np.nan, 3, 20]}, "row b: time is missing"),
        ({"time": [0, 1, 3, np.inf]}, "row d: time is inf"),
        ({"time": pd.date_range("2020-01-01", periods=4)}, "row a: .* unit of time"),
        ({"time": np.arange(4).astype("m8[ns]")}, "row a: .* unit of time"),
        ({"items": pd.array([1, 2, None, 3], "Int64")}, "row c: items is missing"),
        ({"items": [1, "2", 3, 4]}, "row b: items is '2'"),
        ({"priority": [0, 0.5, 0, 0]}, "row b: priority is 0.5"),
        ({"colour": 1}, "'colour' would have no effect.* ITEMS"),
        ({"ITEMS": 1}, "two columns have one name"),
    ],
)
def test_bad_tables(kind, change, message):
    model = fed(kind(TILL)())
    with pytest.raises(ParameterError, match=message):
        fed(model, pd.DataFrame(ROWS, index=[*"abcd"]).assign(**change))
    check_till(model.run())


def test_a_parameter_that_is_assigned_first_is_refused(kind):
    with pytest.raises(ParameterError, match="no effect"):
        fed(kind(TILL.replace("QUEUE", "ASSIGN Items,3 | QUEUE"))())


def test_only_the_source_that_reads_it_takes_it(kind):
    model = kind("GENERATE 50 | TERMINATE | " + TILL)()
    assert [*model.sources] == ["GENERATE_1", "SHOPPER"]
    with pytest.raises(ParameterError, match="no effect"):
        fed(model, label="generate_1")


def test_an_earlier_format_must_be_translated_again():
    class Old(written(TILL, "world", False)):
        runtime_format = 2

    with pytest.raises(ParameterError, match="translate the deck again"):
        fed(Old())


@pytest.mark.parametrize("dialect", ["world", "classic", "h"])
@pytest.mark.parametrize("heading", [2, "2", "p2"])
def test_numbered_parameters(kind, dialect, heading):
    model = kind(TILL.replace("P$Items", "P2").upper().replace("SHOPPER", "SHOP"), dialect)()
    check_till(fed(model, {"time": ROWS["time"], heading: ROWS["items"]}, "shop").run())


@pytest.mark.parametrize(
    "service",
    [
        "More ADVANCE 1 | LOOP Items,More",
        "More ADVANCE 1 | ASSIGN Items-,1 | TEST E P$Items,0,More",
        "ADVANCE V$Work",
        "ADVANCE FN$Scan",
    ],
)
def test_other_ways_to_read_it(kind, service):
    before = "Work VARIABLE P$Items | Scan FUNCTION P$Items,C2 | 0,0/10,10 | "
    check_till(fed(kind(before + TILL.replace("ADVANCE P$Items", service))()).run())


def test_typed_parameters(kind):
    deck = " GENERATE 5 |  ADVANCE PH1 |  ADVANCE PL1 |  TERMINATE 1 |  START 9"
    frame = {"time": [1], "ph1": [2], "pl1": [0.5]}
    assert fed(kind(deck, "h")(), frame, "generate_1").run().clock == 3.5
    with pytest.raises(ParameterError, match="whole number"):
        fed(kind(deck, "h")(), {**frame, "ph1": [0.5]}, "generate_1")


def test_a_parameter_whose_number_is_computed(kind):
    model = kind(TILL.replace("ADVANCE P$Items", "ASSIGN 1,2 | ADVANCE P*1"))()
    check_till(fed(model, {"time": ROWS["time"], 2: ROWS["items"]}).run())


def test_strings(kind):
    deck = TILL.replace(
        "ADVANCE", 'TEST E (StringCompare(P$Pay,"cash")),0,Card | ADVANCE 1 | Card ADVANCE'
    )
    frame = {"time": [0, 10], "items": [2, 2], "pay": ["card", "cash"]}
    assert fed(kind(deck)(), frame).run().facilities.mean_time["TILL"] == 2.5


def test_a_whole_clock_takes_no_fraction(kind):
    model = kind(TILL.replace("P$Items", "P2"), "classic")()
    with pytest.raises(ParameterError, match="row 0: p2 is 1.5"):
        fed(model, {"time": [1], "p2": [1.5]})


RANKED = "Rank EQU 0 | " + TILL.replace("GENERATE 10", "GENERATE 10,,,,Rank")


def test_priorities(kind):
    frame = {"time": [0, 1, 2], "items": [5, 10, 1], "priority": [0, 0, 3]}
    assert fed(kind(RANKED)(), frame).run().queues.mean_time["LINE"] == pytest.approx((5 + 3) / 3)


def test_a_plain_model_refuses_a_priority_that_it_was_not_written_for():
    with pytest.raises(ParameterError, match="row 1: priority is 3.* EQU"):
        fed(written(TILL, "world", True)(), {"time": [0, 1], "items": [1, 1], "priority": [0, 3]})


def test_in_replications(kind):
    class Recorded(kind(TILL)):
        def setup(self, **rest):
            super().setup(**rest)
            self.sources["shopper"].feed(ROWS)

    check_till(Recorded().run())
    runs = simpy_gpss.replicate(Recorded, 2, jobs=1, only="LINE.mean_time").runs
    assert [*runs["value"]] == [7 / 4, 7 / 4]


SHOP = (
    "RANK EQU 1 | SHOP GENERATE {} | SEIZE TILL | ADVANCE 6,4 | ADVANCE P1 | RELEASE TILL"
    " | QUEUE BAG | ADVANCE 3,2 | DEPART BAG | TERMINATE 1"
    " | GENERATE 25,9 | SEIZE TILL | ADVANCE 2,1 | RELEASE TILL | TERMINATE | START 60"
)


@pytest.mark.parametrize("dialect", ["world", "classic", "h", "pc"])
def test_random_tables_give_both_kinds_the_same_figures(dialect):
    classes = [written(SHOP.format("9,3,,,RANK"), dialect, plain) for plain in (False, True)]
    for seed in range(5):
        draw, unit = random.Random(seed), 0.1 if dialect in ("world", "h") else 1
        frame = {
            "time": sorted(draw.randrange(0, 300, 3) * unit for _ in range(80)),
            "priority": [draw.randrange(4) for _ in range(80)],
            "p1": [draw.randrange(3) for _ in range(80)],
        }
        exact, plain = (fed(each(seed=seed + 1), frame, "shop").run() for each in classes)
        assert not [*differences(exact, plain)]


@pytest.mark.parametrize("dialect", ["world", "classic", "h"])
@pytest.mark.parametrize("operands", ["4,4", "9", "9,3,,,RANK"])
def test_switching_off_and_on_gives_both_kinds_the_same_figures(dialect, operands):
    deck, results = SHOP.format(operands).replace(" | ADVANCE P1", ""), []
    for plain in (False, True):
        model = written(deck, dialect, plain)(seed=1)

        def switch(model=model):
            for wait in (20.01, 1.01, 30.01, 45.01, 7.01, 2.01) * 3:
                yield model.env.timeout(wait)
                model.sources["shop"].enabled = not model.sources["shop"].enabled

        model.env.process(switch())
        results.append(model.run())
    assert not [*differences(*results)]


def test_a_limit_counts_on_after_a_pause(kind):
    model = kind(
        TILL.replace("GENERATE 10", "GENERATE 10,,5,3").replace("P$Items", "1").replace("100", "3")
    )()
    model.simulate(1)
    model.sources["shopper"].enabled = False
    model.sources["shopper"].enabled = True
    assert model.simulate(2).clock == 6 + 10 + 10 + 1
    with pytest.raises(Deadlock):
        model.simulate(1)
