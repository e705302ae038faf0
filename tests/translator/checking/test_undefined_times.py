import pytest

from gpss2simpy import DeckError, translate
from gpss2simpy.emission.plain.module import emit
from gpss2simpy.models.loading import execute_plain
from gpss2simpy.options import Options
from gpss2simpy.pipeline import check_text
from simpy_gpss import SimulationError
from support import cards, mistakes, run, stop

DECK = "Service EQU 5 | {} | TERMINATE 1 | START 3"
SLIPS = [
    "GENERATE 10 | ADVANCE Servce",
    "GENERATE 10 | ADVANCE 20000,Servce",
    "GENERATE Servce",
    "GENERATE 10,,Servce",
    "GENERATE 10 | ADVANCE (2#Servce)",
    "GENERATE 10 | ADVANCE (Exponential(1,0,Servce))",
    "Work VARIABLE Servce | GENERATE 10 | ADVANCE V$Work",
    "Half VARIABLE Servce/2 | Work VARIABLE V$Half | GENERATE 10 | ADVANCE V$Work",
    "Work FUNCTION RN1,D2 | .5,Servce/1,Servce | GENERATE 10 | ADVANCE FN$Work",
    "Work EQU Servce | GENERATE 10 | ADVANCE Work",
    "INITIAL X$Work,Servce | GENERATE 10 | ADVANCE X$Work",
    "GENERATE 10 | ASSIGN 1,Servce | ADVANCE P1",
]


@pytest.mark.parametrize("blocks", SLIPS)
def test_misspelt_time_stops_the_run(blocks):
    assert "SERVCE has no value: no EQU defines it; did you mean SERVICE?" in str(
        stop(DECK.format(blocks))
    )


@pytest.mark.parametrize("blocks", SLIPS)
def test_misspelt_time_stops_a_plain_run(blocks):
    source = emit(check_text(cards(DECK.format(blocks)), Options("world")).program).source
    with pytest.raises(SimulationError, match="did you mean SERVICE"):
        execute_plain(source)().run()


@pytest.mark.parametrize("blocks", [b for b in SLIPS if "Exponential" not in b])
def test_misspelt_time_is_an_error_in_other_dialects(blocks):
    assert "did you mean SERVICE?" in mistakes(DECK.format(blocks), "classic")[0].message


def test_stop_has_the_line_of_the_delay(cli):
    done = cli("run", "deck.gps", "--dialect", "world", deck=cards(DECK.format(SLIPS[0])))
    assert (done.status, done.out) == (1, "")
    assert "deck.gps:3" in done.err.split("did you mean", 1)[1]


def test_plain_translation_is_refused_with_the_cause():
    with pytest.raises((DeckError, SimulationError), match="did you mean SERVICE"):
        translate(cards(DECK.format(SLIPS[0])), "world", plain=True)


@pytest.mark.parametrize(
    ("blocks", "meant"),
    [
        ("Work VARIABLE 5 | GENERATE 10 | ADVANCE Wrk", "V$WORK"),
        ("GENERATE 10 | ASSIGN Work,5 | ADVANCE Work", "P$WORK"),
    ],
)
def test_nearest_name_may_need_a_prefix(blocks, meant):
    assert f"did you mean {meant}?" in str(stop(DECK.format(blocks)))


@pytest.mark.parametrize(
    "blocks",
    [
        "GENERATE 10 | TRANSFER ,Done | ADVANCE Servce | Done ADVANCE 5",
        "GENERATE 10 | ASSIGN 1,Desk | SEIZE P1 | RELEASE P1 | ASSIGN 1,5 | ADVANCE P1",
        "Two EQU 2 | GENERATE 10 | ASSIGN Two,Desk | ASSIGN 1,5 | ADVANCE P1",
        "Work FUNCTION P1,D1 | Small,5 | GENERATE 10 | ASSIGN 1,Small | ADVANCE FN$Work",
    ],
)
def test_names_that_are_no_time_or_are_never_reached_stop_nothing(blocks):
    assert run(DECK.format(blocks)).clock == 35
