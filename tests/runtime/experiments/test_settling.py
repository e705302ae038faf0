import numpy as np
import pytest

from simpy_gpss.experiments.settling import mser5

TIMER = "GENERATE 500 | TERMINATE 1 | START 1"
# It fills at an even rate until clock 300, and is level from then on.
FILLING = f"1 STORAGE 999 | GENERATE 5,4 | ENTER 1 | ADVANCE 300 | LEAVE 1 | TERMINATE | {TIMER}"
JAMMED = (
    "GENERATE 20,5 | QUEUE 1 | SEIZE 1 | DEPART 1 | ADVANCE 24,5 | RELEASE 1 | TERMINATE | " + TIMER
)


def translated(cli, cards, options):
    deck = "".join(f"{card}\n" for card in cards.replace("1 STORAGE", "Hall STORAGE").split(" | "))
    deck = deck.replace("ENTER 1", "ENTER Hall").replace("LEAVE 1", "LEAVE Hall")
    assert cli("translate", "deck.gps", "-o", "m.py", *options, deck=deck).status == 0
    return "m.py"


def test_mser_cuts_a_step_and_nothing_of_a_level_series():
    assert mser5(np.r_[np.zeros(60), np.ones(440)]) == 60
    assert mser5(np.ones(500)) == 0
    assert mser5(np.arange(500.0)) is None


@pytest.mark.parametrize("options", [[], ["--plain"]])
def test_known_transient(cli, options, tmp_path):
    outcome = cli("warmup", translated(cli, FILLING, options), "-n", 4, "--plot", "w.svg")
    assert outcome.status == 0, outcome.err
    assert 260 <= float(outcome.out.split()[2].rstrip(",")) <= 400
    assert "MSER-5" in (tmp_path / "w.svg").read_text()


@pytest.mark.parametrize("options", [[], ["--plain"]])
def test_overloaded_model_never_settles(cli, options):
    outcome = cli("warmup", translated(cli, JAMMED, options), "-n", 2)
    assert outcome.status == 1
    assert "does not settle" in outcome.out
