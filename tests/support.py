"""Shorthand for tests that write their own decks."""

from pathlib import Path

import pytest

import gpss2simpy
from gpss2simpy import DeckError, translate
from gpss2simpy.models.loading import execute, execute_plain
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


def model_class(deck, dialect="world", plain=False, **options):
    source = translate(cards(deck), dialect, plain=plain, **options)
    return execute_plain(source) if plain else execute(source)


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


KILN = "* dialect: world\n GENERATE 10\n SEIZE Kiln\n ADVANCE 4\n RELEASE Kiln\n TERMINATE 1\n"
RANDOM_KILN = KILN.replace("GENERATE 10", "GENERATE 10,6").replace("ADVANCE 4", "ADVANCE 7,5")
TIMED_KILN = RANDOM_KILN.replace("TERMINATE 1", "TERMINATE\n GENERATE 480\n TERMINATE 1")


def kiln_report(start, count, service=4, name="KILN"):
    """Worked out for KILN: `count` services, after a RESET at `start`, 0 or a service's end."""
    end = (start or service) + 10 * count
    verbs = enumerate(("GENERATE", "SEIZE", "ADVANCE", "RELEASE", "TERMINATE"), start=1)
    return (
        f"START TIME  END TIME  BLOCKS  FACILITIES  STORAGES\n {start:.3f} {end:.3f} 5 1 0\n"
        "LABEL  LOC  BLOCK TYPE  ENTRY COUNT CURRENT COUNT RETRY\n"
        + "".join(f"   {number} {verb} {count} 0 0\n" for number, verb in verbs)
        + "FACILITY  ENTRIES  UTIL.  AVE. TIME AVAIL. OWNER PEND INTER RETRY DELAY\n"
        + f" {name} {count} {service * count / (end - start):.3f} {service:.3f} 1 0 0 0 0 0\n"
    )


def printed_by(deck, commands, folder):
    """The text of each report of a deck, with these commands typed after it."""
    path = folder / "typed.deck"
    path.write_text(deck, encoding="utf-8")
    model = gpss2simpy.load(path, commands=commands)()
    model.run()
    path.unlink()
    return [results.report() for results in model.reports]
