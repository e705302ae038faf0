"""The check of a plain model against the exact one."""

import pytest

import gpss2simpy
from gpss2simpy import NotProved
from gpss2simpy.emission.plain.module import emit
from gpss2simpy.models.loading import execute_plain
from gpss2simpy.models.subjects import DeckSubject
from gpss2simpy.options import Options
from gpss2simpy.pipeline import check_text
from gpss2simpy.verifying.plain import equivalence, length, prove, verify
from simpy_gpss import ParameterError
from support import cards

SHOP = (
    "GENERATE 12,4 | QUEUE Line | SEIZE Desk | DEPART Line | ADVANCE 8,3 | RELEASE Desk"
    " | TERMINATE 1"
)
# The two sources tie, and World draws from RN1 to order them.
TIED = f"{SHOP} | GENERATE 50 | TERMINATE | GENERATE 50 | TERMINATE | START 100"
# In each, {a}, {b} and {c} are times of 10, 4 and 2 units.
TIMED = {
    "facility": "GENERATE {a},{b} | SEIZE Desk | ADVANCE {s},{c} | RELEASE Desk | TERMINATE 1",
    "second station": (
        "Pool STORAGE 3 | GENERATE (Exponential(1,0,{a})) | SEIZE Desk | ADVANCE {b} | RELEASE Desk"
        " | ENTER Pool | ADVANCE (Exponential(2,0,{s})) | LEAVE Pool | TERMINATE 1"
    ),
    "short delay in a queue": (
        "GENERATE ({a}#100),{b} | QUEUE Walk | ADVANCE {s} | DEPART Walk | SEIZE Desk"
        " | ADVANCE ({a}#50) | RELEASE Desk | TERMINATE 1"
    ),
    "delay in a table": (
        "Stay TABLE M1,{a},{a},5 | GENERATE {a},{b} | ADVANCE {s},{c} | TABULATE Stay | TERMINATE 1"
    ),
}


def checked(deck, dialect="world"):
    return check_text(cards(deck), Options(dialect))


def against(deck, other):
    """The exact model of one deck against the plain model of another."""
    return verify(checked(deck), emit(checked(other).program).source)


def edited(deck, old, new):
    source = emit(checked(deck).program).source
    assert old in source
    return verify(checked(deck), source.replace(old, new))


@pytest.mark.parametrize("dialect", ["world", "classic"])
def test_the_file_carries_its_verdict_and_is_the_same_each_time(dialect):
    proved = prove(checked(f"{SHOP} | START 50", dialect))
    assert proved.verdict.kind == "identical"
    assert "in one run" in str(proved.verdict)
    assert "identical to the exact model" in proved.source
    assert proved.source == gpss2simpy.translate(cards(f"{SHOP} | START 50"), dialect, plain=True)


@pytest.mark.parametrize("deck", [SHOP, f"{SHOP} | START 50"])
def test_a_given_count_goes_into_the_file(deck):
    source = gpss2simpy.translate(cards(deck), "world", plain=True, start=7)
    assert execute_plain(source)().run().clock == pytest.approx(
        DeckSubject(checked(deck)).model().run(7).clock
    )


def test_a_deck_without_start_runs_a_bounded_length_and_gets_no_commands():
    proved = prove(checked(SHOP))
    assert "until clock" in str(proved.verdict)
    assert "def commands" not in proved.source


def test_a_deck_without_start_that_runs_dry_is_followed_past_its_last_move():
    deck = "GENERATE 10,,,3 | SAVEVALUE Seen+,{} | TERMINATE"
    assert "until clock 33," in str(against(deck.format(1), deck.format(1)))
    with pytest.raises(NotProved):
        against(deck.format(2), deck.format(3))


def test_a_run_past_the_budget_is_cut_and_says_so(monkeypatch):
    monkeypatch.setattr(length, "MOST_ENTRIES", 2000)
    verdict = prove(checked(f"{SHOP} | START 1000000000")).verdict
    assert verdict.kind == "identical"
    assert "over 2,000 block entries" in str(verdict)


def test_shuffled_ties_leave_a_model_equivalent_with_its_margins_stated():
    proved = prove(checked(TIED))
    assert proved.verdict.kind == "equivalent"
    assert "within 5%" in " ".join(proved.source.split())


@pytest.mark.parametrize("factor", [0.9, 1.1])
@pytest.mark.parametrize("unit", [0.001, 1, 3600])
@pytest.mark.parametrize("name", TIMED)
def test_a_tenth_more_or_less_of_one_service_time_is_never_equivalent(
    name, unit, factor, monkeypatch
):
    monkeypatch.setattr(equivalence, "BUDGET", 20_000)

    def deck(service):
        times = {"a": 10, "b": 4, "c": 2, "s": service}
        return TIMED[name].format(**{k: f"{v * unit:f}" for k, v in times.items()}) + " | START 40"

    with pytest.raises(NotProved, match="differs from"):
        against(deck(6), deck(6 * factor))


def test_noisy_runs_that_show_no_difference_are_not_enough(monkeypatch):
    monkeypatch.setattr(equivalence, "BUDGET", 10_000)
    deck = "GENERATE 10 | SEIZE Desk | ADVANCE (Exponential({},0,8)) | RELEASE Desk | TERMINATE 1"
    with pytest.raises(NotProved, match="not shown to be equivalent"):
        against(f"{deck.format(2)} | START 5", f"{deck.format(3)} | START 5")


def test_without_randomness_only_the_margin_decides():
    deck = "GENERATE 10 | SEIZE Desk | ADVANCE {} | RELEASE Desk | TERMINATE 1 | START 20"
    assert against(deck.format(5), deck.format(5.1)).kind == "equivalent"
    with pytest.raises(NotProved) as caught:
        against(deck.format(5), deck.format(5.3))
    assert "facilities DESK mean_time: exact 5, plain 5.3" in str(caught.value)
    assert {2, 3, 4} <= {problem.line.number for problem in caught.value.problems}
    assert "without --plain" in str(caught.value)


@pytest.mark.parametrize(
    "deck",
    [
        f"{SHOP} | START 5 | SHOW {{}}",
        f"{SHOP} | INITIAL X$Kept,{{}} | START 5 | CLEAR | START 5",
        'GENERATE 1 | SAVEVALUE Word,"n{}" | TERMINATE 1 | START 1',
        "Grid MATRIX ,2,2 | GENERATE 1 | MSAVEVALUE Grid,1,{},9 | TERMINATE 1 | START 1",
    ],
)
def test_what_is_printed_stored_or_reported_earlier_counts(deck):
    with pytest.raises(NotProved):
        against(deck.format(1), deck.format(2))


def test_an_entity_that_is_never_used_is_no_difference():
    deck = f"{SHOP} | Never SEIZE Idle | QUEUE Empty | DEPART Empty | RELEASE Idle | TERMINATE"
    deck = deck.replace("QUEUE Line", "TEST G AC1,0,Never | QUEUE Line")
    assert prove(checked(deck), 20).verdict.kind == "identical"


@pytest.mark.parametrize(
    ("line", "cause"), [("1 / 0", "by zero"), ("while True: pass", "has not ended after")]
)
def test_a_plain_run_that_stops_or_spins_proves_nothing(line, cause):
    with pytest.raises(NotProved, match=f"the plain model stops.*{cause}"):
        edited(f"{SHOP} | START 5", "self.terminate()", line)


def test_an_exact_run_that_stops_proves_nothing():
    with pytest.raises(NotProved, match=r"deck.gps:2: the exact model stops"):
        prove(checked("GENERATE 1 | SAVEVALUE A,(1/X$Zero) | TERMINATE 1 | START 1"))


@pytest.mark.parametrize("keywords", [{"start": 0}, {"plain": True, "start": 0}])
def test_a_wrong_count_is_the_callers_mistake(keywords):
    with pytest.raises(ParameterError):
        gpss2simpy.translate(cards(SHOP), **keywords)
