"""The check of a plain model against the exact one."""

import pytest

import gpss2simpy
from gpss2simpy import NotProved
from gpss2simpy.emission.plain.module import emit
from gpss2simpy.models.loading import execute_plain
from gpss2simpy.models.subjects import DeckSubject
from gpss2simpy.options import Options
from gpss2simpy.pipeline import check_text
from gpss2simpy.verifying import plain
from gpss2simpy.verifying.plain import checked_plain, verify
from simpy_gpss import ParameterError
from support import cards

SHOP = (
    "GENERATE 12,4 | QUEUE Line | SEIZE Desk | DEPART Line | ADVANCE 8,3 | RELEASE Desk"
    " | TERMINATE 1"
)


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
    written = checked_plain(checked(f"{SHOP} | START 50", dialect))
    assert "identical to the exact model in a check of 3 runs" in " ".join(written.source.split())
    assert written.source == gpss2simpy.translate(cards(f"{SHOP} | START 50"), dialect, plain=True)


@pytest.mark.parametrize("deck", [SHOP, f"{SHOP} | START 50"])
def test_a_given_count_goes_into_the_file(deck):
    source = gpss2simpy.translate(cards(deck), "world", plain=True, start=7)
    assert execute_plain(source)().run().clock == pytest.approx(
        DeckSubject(checked(deck)).model().run(7).clock
    )


def test_a_deck_without_start_is_checked_and_gets_no_commands():
    assert "def commands" not in checked_plain(checked(SHOP)).source
    with pytest.raises(NotProved):
        against(SHOP, SHOP.replace("8,3", "8,2"))


def test_a_deck_without_start_that_runs_dry_is_followed_past_its_last_move():
    deck = "GENERATE 10,,,3 | SAVEVALUE Seen+,{} | TERMINATE"
    assert against(deck.format(1), deck.format(1)).unreached == []
    with pytest.raises(NotProved):
        against(deck.format(2), deck.format(3))


def test_a_start_after_one_that_is_cut_is_checked_too(monkeypatch):
    monkeypatch.setattr(plain, "OWN_BUDGET", 2000)
    deck = f"{SHOP} | START 1000000000 | CLEAR | INITIAL X$Late,{{}} | START 5"
    assert "the first part of each START" in str(against(deck.format(1), deck.format(1)))
    with pytest.raises(NotProved, match="in report 2"):
        against(deck.format(1), deck.format(2))


def test_the_smallest_difference_fails_with_its_figure():
    deck = "GENERATE 10 | SEIZE Desk | ADVANCE {} | RELEASE Desk | TERMINATE 1 | START 20"
    with pytest.raises(
        NotProved, match=r"(?s)DESK mean_time: exact 5, plain 5.001.*without --plain"
    ):
        against(deck.format(5), deck.format(5.001))


def test_a_fault_that_shows_only_when_capacity_is_short_fails():
    deck = (
        "Beds STORAGE 50 | GENERATE 5,4 | GATE SNF Beds,Full | ENTER Beds | ADVANCE 9,4"
        " | LEAVE Beds | TERMINATE 1 | Full SAVEVALUE Lost+,{} | TERMINATE 1 | START 50"
    )
    with pytest.raises(NotProved, match="--set beds=1"):
        against(deck.format(1), deck.format(2))


def test_blocks_that_no_run_reaches_are_named():
    deck = f"{SHOP} | GENERATE 9999 | SAVEVALUE Late,1 | TERMINATE | START 5"
    assert "No run reached the blocks of lines 8 to 10." in str(
        checked_plain(checked(deck)).verdict
    )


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
    assert checked_plain(checked(deck), 20).verdict.unreached == [9, 10, 11, 12, 13]


@pytest.mark.parametrize(
    ("line", "cause"), [("1 / 0", "stops.*by zero"), ("while True: pass", "does not end")]
)
def test_a_plain_run_that_stops_or_spins_fails(line, cause):
    with pytest.raises(NotProved, match=f"the plain model {cause}"):
        edited(f"{SHOP} | START 5", "self.terminate()", line)


def test_an_exact_run_that_stops_fails():
    with pytest.raises(NotProved, match=r"deck.gps:2: the exact model stops"):
        checked_plain(checked("GENERATE 1 | SAVEVALUE A,(1/X$Zero) | TERMINATE 1 | START 1"))


@pytest.mark.parametrize("keywords", [{"start": 0}, {"plain": True, "start": 0}])
def test_a_wrong_count_is_the_callers_mistake(keywords):
    with pytest.raises(ParameterError):
        gpss2simpy.translate(cards(SHOP), **keywords)


def test_a_deck_that_reads_an_unset_parameter_is_checked_with_recorded_arrivals():
    deck = "In GENERATE 10 | SEIZE Desk | ADVANCE {} | RELEASE Desk | TERMINATE 1 | START 20"
    assert against(deck.format("P$Work"), deck.format("P$Work")).needs_feeding
    assert not against(deck.format(4), deck.format(4)).needs_feeding
    with pytest.raises(NotProved, match="recorded arrivals"):
        against(deck.format("P$Work"), deck.format("(P$Work+1)"))
