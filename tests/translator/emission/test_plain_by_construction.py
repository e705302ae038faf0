"""A plain file that was written for a roomy deck gives the exact figures for any parameters.

`python tests/translator/emission/test_plain_by_construction.py 2000` tries so many decks.
"""

import sys
import warnings
from collections import Counter
from pathlib import Path
from random import Random

import pytest
import simpy

sys.path.insert(0, str(Path(__file__).parents[2]))

from gpss2simpy import DeckError
from gpss2simpy.emission.plain.module import emit
from gpss2simpy.models.loading import execute, execute_plain
from gpss2simpy.options import Options
from gpss2simpy.pipeline import check_text
from gpss2simpy.verifying.plain.figures import differences
from rare_decks import RareDeck
from simpy_gpss import Limits, SimulationError
from squeezed_decks import Deck, squeezable_deck, squeezed

DIALECTS = ("classic", "world", "pc", "h", "ibm")
LIMITS = Limits(steps=20_000, transactions=5_000)


def own_reports(kind, **keywords):
    model = kind(limits=LIMITS, **keywords)
    model.run()
    return model.reports


def hosted_reports(kind, **keywords):
    """Under the host's `env.run`, beside a process of the host's that ties with every event."""

    def host():
        while True:
            yield env.timeout(1)
            env.process(iter_once())

    def iter_once():
        yield env.timeout(0)

    env = simpy.Environment()
    env.process(host())
    model = kind(env, limits=LIMITS, **keywords)
    env.run(model.start(1))
    return [model.results()]


def try_deck(number, dialect, kind):
    """Returns how many of its runs were compared, or None if it has no plain form."""
    rng = Random(f"{dialect} {number}")
    checked = check_text(squeezable_deck(rng, dialect, kind), Options(dialect))
    try:
        plain = execute_plain(emit(checked.program).source)
    except DeckError:
        return None
    exact, compared = execute(checked.python()), 0
    for seed, reports_of in ((None, own_reports), (number, own_reports), (1, hosted_reports)):
        keywords = {"seed": seed, **squeezed(rng)}
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", RuntimeWarning)
                expected = own_reports(exact, **keywords)
        except SimulationError:
            continue
        found = reports_of(plain, **keywords)
        assert len(found) == (len(expected) if reports_of is own_reports else 1)
        for ours, theirs in zip(expected, found, strict=False):
            assert not list(differences(ours, theirs)), (number, dialect, keywords)
        compared += 1
    return compared


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("batch", range(2))
def test_squeezed_plain_equals_exact(dialect, batch):
    outcomes = [try_deck(number, dialect, Deck) for number in range(10 * batch, 10 * batch + 10)]
    assert outcomes.count(None) <= 1
    assert sum(filter(None, outcomes)) >= 20


@pytest.mark.parametrize("dialect", DIALECTS)
def test_rare_blocks_too(dialect):
    assert sum(filter(None, (try_deck(number, dialect, RareDeck) for number in range(6)))) >= 9


@pytest.mark.parametrize(
    ("name", "keywords"),
    [
        ("priorities", {"beds": 2}),
        ("two_entities", {"beds": 2}),
        ("pulse", {"open": 0}),
        ("ties", {"gapa": 10, "gapb": 10}),
        ("overtake", {"bays": 1}),
        ("unused_procedure", {}),
        ("label_count", {}),
    ],
)
def test_a_deck_that_is_roomy_as_it_stands(name, keywords):
    text = (Path(__file__).parent / "roomy" / f"{name}.gps").read_text()
    checked = check_text(text, Options())
    ours = execute(checked.python())(seed=4, **keywords).run()
    theirs = execute_plain(emit(checked.program).source)(seed=4, **keywords).run()
    assert not list(differences(ours, theirs))


if __name__ == "__main__":
    totals = Counter()
    for index in range(int(sys.argv[1])):
        number, name = index // len(DIALECTS), DIALECTS[index % len(DIALECTS)]
        runs = try_deck(number, name, (Deck, RareDeck)[number % 2])
        totals.update({"identical": bool(runs), "refused": runs is None, "no exact run": runs == 0})
    print(dict(totals))
