import pickle
import warnings

import pytest

import gpss2simpy
from gpss2simpy import DeckWarning
from support import cards

SLIP = cards("GENERATE 5 | SAVEVALUE Sum,X$Summ | TERMINATE 1 | START 3")


@pytest.fixture
def deck(tmp_path):
    (path := tmp_path / "shop.gps").write_text(SLIP)
    return path


def test_load_warns_its_caller_of_the_guess_and_the_notes(deck):
    with pytest.warns(DeckWarning) as caught:
        gpss2simpy.load(deck)
    guess, note = (each.message for each in caught)
    assert "shop.gps: note: taken as dialect world" in str(guess)
    assert str(note).endswith("nothing writes it; did you mean SUM?")
    assert pickle.loads(pickle.dumps(note)).problem.line.number == 2
    assert {each.filename for each in caught} == {__file__}


def test_compare_warns(deck, tmp_path):
    with pytest.warns(DeckWarning):
        report = gpss2simpy.load(deck)().run().report()
    (old := tmp_path / "old.txt").write_text(report)
    with pytest.warns(DeckWarning, match="nothing writes it"):
        assert gpss2simpy.compare(deck, old).identical


def test_only_translate_warns_of_a_missing_start(deck):
    deck.write_text(cards("* dialect: world | GENERATE 5 | TERMINATE 1"))
    with pytest.warns(DeckWarning, match="no START"):
        gpss2simpy.translate(deck.read_text())
    with warnings.catch_warnings(action="error"):
        assert gpss2simpy.load(deck)().run(2).clock == 10
