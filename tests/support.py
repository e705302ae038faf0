"""Shorthand for tests that write their own decks."""

from pathlib import Path

import pytest

from gpss2simpy import DeckError, translate
from gpss2simpy.models.loading import execute
from simpy_gpss import SimulationError

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "samples"
MM1 = (
    "Arrival EQU 10 | Service EQU 5 | GENERATE (Exponential(1,0,Arrival)) | QUEUE Line | SEIZE Desk"
    " | DEPART Line | ADVANCE (Exponential(2,0,Service)) | RELEASE Desk | TERMINATE 1 | START 200"
)


def cards(deck):
    """`|` with blanks around it separates statements."""
    return deck.replace(" | ", "\n")


def model_class(deck, dialect="world", **options):
    return execute(translate(cards(deck), dialect, **options))


def run(deck, dialect="world", **keywords):
    return model_class(deck, dialect)(**keywords).run()


def saved(deck, dialect="world", **keywords):
    """The savevalues after the run."""
    return {row["name"]: row["value"] for row in run(deck, dialect, **keywords).rows["savevalues"]}


def once(blocks, dialect="world", before=""):
    """The savevalues after one transaction has passed these blocks."""
    return saved(f"{before} | GENERATE 1,,,1 | {blocks} | TERMINATE 1 | START 1", dialect)


def value(expression, dialect="world", before=""):
    return once(f"SAVEVALUE Answer,({expression})", dialect, before)["ANSWER"]


def mistakes(deck, dialect="world"):
    with pytest.raises(DeckError) as caught:
        translate(cards(deck), dialect)
    return [problem for problem in caught.value.problems if problem.fatal]


def stop(deck, dialect="world", **keywords):
    with pytest.raises(SimulationError) as caught:
        run(deck, dialect, **keywords)
    return caught.value
