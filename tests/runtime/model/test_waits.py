"""Finding out who waits for what."""

import subprocess
import sys
import warnings

import pytest

from support import cards, model_class

TIMER = "GENERATE 100 | TERMINATE 1 | START 1"
WAYS = {
    "facilities": "SEIZE {0} | ADVANCE 3 | SEIZE {1} | RELEASE {1} | RELEASE {0}",
    "storages": "ENTER {0} | ADVANCE 3 | ENTER {1} | LEAVE {1} | LEAVE {0}",
    "gates": "SEIZE {0} | ADVANCE 3 | GATE NU {1} | RELEASE {0}",
}


def crossing(way, second="Right Left"):
    sides = (
        f"GENERATE 10 | {WAYS[way].format(*names.split())} | TERMINATE"
        for names in ("Left Right", second)
    )
    return f"Left STORAGE 1 | Right STORAGE 1 | {' | '.join(sides)} | {TIMER}"


@pytest.mark.parametrize("dialect", ["classic", "h"])
@pytest.mark.parametrize("way", WAYS)
def test_run_that_ends_with_a_circular_wait_says_so(way, dialect):
    with pytest.warns(RuntimeWarning, match=r"(?s)circular wait.*transaction 1 .* RIGHT"):
        model_class(crossing(way), dialect)().run()
    model = model_class(crossing(way), dialect)()
    with pytest.warns(RuntimeWarning, match="circular wait"):
        model.env.run(model.start(1))


@pytest.mark.parametrize(
    "deck",
    [
        crossing("facilities", "Left Right"),
        f"GENERATE 1 | SEIZE Desk | ADVANCE 500 | RELEASE Desk | TERMINATE | {TIMER}",
        (
            "Shelf STORAGE 2 | GENERATE ,,,1 | Make ENTER Shelf | TRANSFER ,Make"
            f" | GENERATE 30 | LEAVE Shelf | TERMINATE | {TIMER}"
        ),
    ],
)
def test_long_wait_is_no_circle(deck):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert model_class(deck)().run().clock == 100


@pytest.mark.filterwarnings("ignore:deadlock")
def test_transactions_say_who_holds_what():
    model = model_class(crossing("facilities"), "classic")()
    model.run(until=15)
    first = model.transactions().loc[1]
    assert (first.block, first.priority, first.held_by) == (3, 0, 2)
    assert first.waits_for.startswith("facility RIGHT")
    assert model.transactions().held_by.isna().sum() == 3  # the next arrivals


def test_command_tells_of_it(tmp_path):
    (tmp_path / "deck.gps").write_text(cards(crossing("facilities")))
    command = [sys.executable, "-m", "gpss2simpy", "run", tmp_path / "deck.gps"]
    assert (
        "circular wait"
        in subprocess.run(command, capture_output=True, text=True, check=True).stderr
    )
