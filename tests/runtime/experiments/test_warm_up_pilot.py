"""A pilot run shows which sources time a run, whatever their code looks like."""

import functools

import pytest

from gpss2simpy import translate
from gpss2simpy.models.loading import execute_plain
from simpy_gpss import ParameterError, SimulationError
from support import cards, model_class

SHOP = "GENERATE 10 | SEIZE A | ADVANCE 5 | RELEASE A | TERMINATE"
STOCK = (
    "INITIAL X$STOCK,100 | GENERATE 1 | TEST GE X$STOCK,5,BROKE | SAVEVALUE STOCK-,5 | TERMINATE"
    " | BROKE TERMINATE 1 | GENERATE 10 | SAVEVALUE STOCK+,50 | TERMINATE"
    " | GENERATE 480 | TERMINATE 1 | START 1"
)


@pytest.fixture(params=["exact", "plain"])
def build(request):
    def plain_class(deck):
        return execute_plain(translate(cards(deck), "world", plain=True))

    return model_class if request.param == "exact" else plain_class


def test_a_source_that_could_end_the_run_but_does_not_is_no_timer(build):
    results = build(STOCK)().run(warmup_time=400)
    assert (results.start_time, results.clock) == (400, 880)
    assert results.savevalues.value["STOCK"] in (50, 55, 100, 105)  # by the order at clock 880


@pytest.mark.parametrize("time", [100, 400, 1000])
@pytest.mark.parametrize(
    ("timer", "length"),
    [
        ("GENERATE 480 | QUEUE DAYS | DEPART DAYS | TERMINATE 1 | START 2", 960),
        ("GENERATE 480 | SEIZE BOOK | RELEASE BOOK | TERMINATE 1 | START 3", 1440),
        ("GENERATE 60,,,8 | TERMINATE 1 | START 8", 480),
        ("GENERATE ,,,1 | ADVANCE 200 | LOGIC S OPEN | ADVANCE 280 | TERMINATE 1 | START 1", 480),
        ("GENERATE ,,,1 | HOUR ADVANCE 60 | SPLIT 1,HOUR | TERMINATE 1 | START 8", None),
        ("GENERATE 480 | TERMINATE 1 | GENERATE 500 | TERMINATE 1 | START 1", 480),
    ],
)
def test_the_whole_length_is_measured(build, timer, length, time):
    results = build(f"{SHOP} | {timer}")().run(warmup_time=time)
    assert results.start_time == time
    if length is None:  # copies that have a delay are counted like customers
        assert 420 <= results.clock - time <= 480
    else:
        assert results.clock - time == length


def test_a_timer_that_uses_up_any_count():
    deck = f"{SHOP} | GENERATE 480 | SAVEVALUE SUM+,1 | TERMINATE TG1 | START 1000"
    results = model_class(deck)().run(warmup_time=1000)
    assert (results.start_time, results.clock, results.savevalues.value["SUM"]) == (1000, 1480, 1)


@pytest.mark.parametrize("time", [100, 1000])
@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        ("GENERATE 1 | TEST GE AC1,480,NO | TERMINATE 1 | NO TERMINATE | START 1", "condition"),
        ("GENERATE 1 | TEST GE AC1,480,NO | TERMINATE 1 | NO TERMINATE | START 9", "condition"),
        ("GENERATE 1 | TEST GE AC1,4800,NO | TERMINATE 1 | NO TERMINATE | START 9", "condition"),
        ("GENERATE ,,,1 | L ADVANCE 1 | TEST GE AC1,480,L | TERMINATE 1 | START 1", "AC1"),
        ("GENERATE ,,,1 | ADVANCE 1 | TEST GE AC1,480 | TERMINATE 1 | START 1", "condition"),
        ("GENERATE 480,60 | TERMINATE 1 | START 2", "random"),
    ],
)
def test_what_cannot_be_restarted_is_refused_with_its_cause(build, ending, cause, time):
    with pytest.raises(SimulationError, match=f"cannot restart .*{cause}"):
        build(f"{SHOP} | {ending}")().run(warmup_time=time)


def test_regular_customers_keep_their_times(build):
    results = build(f"{SHOP} 1 | START 10")().run(warmup_time=103)
    assert results.clock == 195  # the tenth to leave after 103 arrived at 190


def test_a_decorated_timer_is_restarted():
    def logged(method):
        @functools.wraps(method)
        def wrapper(self, xact):
            return method(self, xact)

        return wrapper

    base = model_class(f"{SHOP} | GENERATE 480 | DAY TERMINATE 1 | START 1")

    class Decorated(base):
        day = logged(base.day)

    assert Decorated().run(warmup_time=100).clock == 580


def test_the_pilot_has_the_parameters_and_values_of_its_model(build):
    deck = f"DAY EQU 480 | {SHOP} | GENERATE ,,,1 | ADVANCE DAY | ADVANCE X$MORE | TERMINATE 1 | START 1"
    model = build(f"INITIAL X$MORE,900 | {deck}")(day=60)
    model.savevalues["MORE"] = 5
    assert model.run(warmup_time=1000).clock == 1065


def test_an_iterator_cannot_serve_two_models():
    class Fed(model_class(f"{SHOP} 1 | START 5")):
        def setup(self, gaps=None):
            super().setup()

    with pytest.raises(ParameterError, match="a list in place of an iterator"):
        Fed(gaps=(gap for gap in [1, 2])).run(warmup=2)
