"""`check`, and runs that cannot end well."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpss2simpy import DeckError, translate
from gpss2simpy.language.verbs import VERBS
from gpss2simpy.models.loading import execute
from shared_decks import CONTROL_PROGRAM, EXPERIMENT, PROCEDURES
from simpy_gpss import Limits, SimulationError
from support import SAMPLES, cards, mistakes, run, stop

BROKEN = """\
Fun   FUNCTION RN1,D3
.5,1/1,2
Down  FUNCTION P1,C2
5,1/2,2
      GENERATE 5,FN$Fnu
Again ENTER    Pool
Again ADVANSE  1
Again TRANSFER ,Agian
      START    1
"""


def test_check_reports_every_problem_with_its_column(cli):
    status, out, _ = cli("check", "deck.gps", "--dialect", "classic", deck=BROKEN)
    assert status == 1
    for expected in (
        "deck.gps:1:20: function FUN announces 3 points and has 2",
        "deck.gps:4:5: x values are out of order",
        "deck.gps:5:18: function FNU is not defined",
        "deck.gps:6:16: storage POOL is not defined",
        "deck.gps:7:7: ADVANSE is no GPSS verb; did you mean ADVANCE?",
        "deck.gps:8:1: the label AGAIN is already on line 6",
        "deck.gps:8:17: no block has the label AGIAN; did you mean AGAIN?",
    ):
        assert expected in out


def test_check_takes_folders_and_ends_with_a_table(cli):
    Path("old/[x]").mkdir(parents=True)
    Path("old/[x]/A.GPS").write_text(cards("GENERATE 1 | TERMINATE 1 | START 1"))
    Path("old/b.gpss").write_text(cards("GENERATE 1 | TERMINATE | TERMINATE 1 | START 1"))
    status, out, _ = cli("check", "old")
    assert status == 1
    assert "b.gpss:4:1: the model can never stop" in out
    row = [str(Path("old/[x]/A.GPS")), "world", "2", "0", "0", "converts"]
    assert out.splitlines()[-3].split() == row
    assert out.endswith("1 of 2 decks convert\n")
    assert cli("check", SAMPLES).status == 0


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("TEST P1,1", "needs one of"),
        ("SEIZE", "needs operand A"),
        ("SEIZE 0", "numbers start at 1"),
        ("STORAGE 5", "needs a name"),
        ("ADVANCE (1+", "missing"),
        ("ADVANCE QQ$Line", "no SNA class"),
        ("TRANSFER ,99", "no block 99"),
        ("TRANSFER ,1", "enter a GENERATE"),
        ("PREEMPT Desk,XX", "must be PR"),
    ],
)
def test_mistake(statement, cause):
    problems = mistakes(f"GENERATE 1 | {statement} | TERMINATE 1")
    assert [(p.line.number, cause in p.message) for p in problems] == [(2, True)]


def test_deadlock_says_who_waits_for_what():
    side = "GENERATE ,,,1 | SEIZE {} | ADVANCE 1 | SEIZE {} | TERMINATE 1"
    message = str(
        stop(f"{side.format('Left', 'Right')} | {side.format('Right', 'Left')} | START 1")
    )
    assert (
        "transaction 1 in block 3 (ADVANCE, line 3) waits for facility RIGHT, held by transaction 2"
        in message
    )


def test_standing_clock_stops_at_its_limit():
    deck = "GENERATE 1 | Spin MARK | TRANSFER ,Spin | TERMINATE 1 | START 1"
    message = str(stop(deck, limits=Limits(steps=20_000)))
    assert "block 2 (SPIN MARK, line 2), block 3 (TRANSFER, line 3): the limit is 20,000" in message


def test_pile_up_stops_at_its_limit(cli):
    deck = cards("GENERATE 1 | QUEUE Line | GATE LS Never | TERMINATE 1 | START 1")
    status, _, err = cli("run", "deck.gps", "--limit", "transactions=500", deck=deck)
    assert status == 1
    assert "pile up in block 2 (QUEUE, line 2): the limit is 500" in err


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_long_run_shows_a_bar_and_ctrl_c_prints_the_report(tmp_path):
    (tmp_path / "long.gps").write_text(cards("GENERATE 1 | TERMINATE 1 | START 2000000000"))
    screen, terminal = os.openpty()
    process = subprocess.Popen(
        [sys.executable, "-m", "gpss2simpy", "run", tmp_path / "long.gps"],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env={**os.environ, "TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    )
    os.close(terminal)
    try:
        shown = b""
        while b"0%" not in shown:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        assert b"END TIME" in process.communicate(timeout=60)[0]
        assert process.returncode == 130
    finally:
        process.kill()
        os.close(screen)


OWN_DECKS = [deck.read_text("utf-8") for deck in sorted(SAMPLES.glob("*.gps"))]
OWN_DECKS += [
    CONTROL_PROGRAM,
    cards(EXPERIMENT),
    *(cards(source) for source, _ in PROCEDURES.values()),
]
SCRAPS = [
    *VERBS,
    *",,;()*#$/\\'\"&@^.-+=[]_ \t\n\0é",
    "0",
    "1e999",
    "P1",
    "FN$",
    "MX$",
    "ALL",
    "PR",
    "Q*",
    "9" * 30,
]


@st.composite
def mutated_decks(draw):
    text = draw(st.sampled_from(OWN_DECKS))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        text = (
            text[:start]
            + draw(st.sampled_from(["", *SCRAPS]))
            + text[start + draw(st.integers(0, 9)) :]
        )
    return text


@settings(max_examples=400)
@given(mutated_decks(), st.sampled_from([None, "world", "classic", "h", "ibm"]))
def test_mutated_deck_translates_or_gets_a_located_error(deck, dialect):
    try:
        assert execute(translate(deck, dialect))().blocks is not None
    except DeckError as error:
        assert all(1 <= problem.line.number <= deck.count("\n") + 1 for problem in error.problems)
    except SimulationError as error:
        assert error.cause


def test_undefined_name_in_world_stops_only_the_run_that_reaches_it():
    deck = "Spare VARIABLE Nothing+1 | GENERATE 1 | ADVANCE {} | TERMINATE 1 | START 1"
    assert run(deck.format(2)).clock == 3
    assert "NOTHING has no value" in str(stop(deck.format("V$Spare")))
    assert "NOTHING has no value" in mistakes(deck.format(2), "classic")[0].message


def test_one_timer_cannot_count_two(cli):
    deck = cards("GENERATE 10 | TERMINATE | GENERATE 480,,,1 | TERMINATE 1 | START 2")
    assert "can count 1 of 2 at most" in cli("check", "deck.gps", deck=deck).out
    assert cli("run", "deck.gps", "--start", 1).status == 0
    assert cli("run", "deck.gps", "--start", 1, "--warmup", 1).status == 0


def test_negative_stream():
    (problem,) = mistakes("GENERATE (Exponential(-1,0,5)) | TERMINATE 1")
    assert "no random stream -1" in problem.message


def test_stop_in_a_command_names_its_line(cli):
    deck = cards("GENERATE 1 | TERMINATE 1 | START 1 | SHOW 1/X1")
    assert "deck.gps:4: division by zero" in cli("run", "deck.gps", deck=deck).err


def test_check_goes_on_past_an_empty_folder(cli):
    Path("empty").mkdir()
    checked = cli("check", "empty", SAMPLES / "cnc.gps")
    assert checked.status == 1
    assert "1 of 2 decks convert" in checked.out


def test_change_after_worlds_clear_gets_a_note(cli):
    deck = "Gap EQU 5 | GENERATE Gap | TERMINATE 1 | START 1 | CLEAR | Gap EQU 7 | START 1"
    checked = cli("check", "deck.gps", "--dialect", "world", deck=cards(deck))
    assert "deck.gps:6:1: note: World's CLEAR" in checked.out
