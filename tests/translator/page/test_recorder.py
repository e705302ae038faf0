"""What the replay records of random decks, against the kernel's own chains."""

import base64
import json
import random
import zlib

import pytest

from gpss2simpy.page import Runs
from gpss2simpy.page.whereabouts import Whereabouts
from random_decks import contended_deck, disturbed_deck, waiting_deck
from simpy_gpss import SimulationError
from simpy_gpss.kernel.mover import Mover
from simpy_gpss.model.base import engine_of
from support import model_class

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
KINDS = [(deck, "world") for deck in (contended_deck, waiting_deck, disturbed_deck)]
KINDS += [(contended_deck, "h"), (waiting_deck, "h")]


def outcome(model):
    try:
        return model.run().report()
    except SimulationError as error:
        return str(error)


def states(recording):
    state = {}
    for line in zlib.decompress(base64.b64decode(recording.packed)).splitlines():
        state = {key: v for key, v in (state | json.loads(line)[-1]).items() if v is not None}
        yield state


def cut(transactions):
    return [len(transactions), [xact.number for xact in transactions[:8]]]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("deck", "dialect"), KINDS)
def test_random_deck_is_recorded_as_step_finds_it(deck, dialect, seed):
    rng = random.Random(seed)
    model_type = model_class(deck(rng), dialect)
    model, runs = model_type(), Runs()
    runs.record(model, 0, 600)
    model.on_report = runs.add
    assert outcome(model) == outcome(model_type())
    recorded = [state for state in states(runs.recorder.recording()) if state["run"] == 1][:-5]
    for step in rng.sample(range(len(recorded)), min(len(recorded), 10)):
        state, model = recorded[step], model_type()
        model.step(step + 1)
        engine = engine_of(model)
        live = engine.population.all()
        assert state["clock"] == model.clock
        assert {key: v for key, v in state.items() if key.startswith("block")} == {
            f"block {at}": cut([xact for xact in live if xact.at == at])
            for at in {xact.at for xact in live} - {0}
        }
        for name in ("current", "future"):
            line = getattr(engine.scheduler, name).in_order()
            assert state[f"chain {name}"][1:] == cut([x for x in line if isinstance(x, Mover)])
        assert sum(v[1] for key, v in state.items() if key.startswith("chain")) == len(live)
        for xact in live:
            if facts := state.get(f"xact {xact.number}"):
                assert (facts["at"], facts["priority"]) == (xact.at, xact.priority)
                assert len(facts["parameters"]) == len(xact.p)


@pytest.mark.parametrize(
    "wait",
    [
        "SEIZE 1 | ADVANCE 10 | RELEASE 1",
        "GATE NU 1 | SEIZE 1 | ADVANCE 10 | RELEASE 1",
        "LINK 1,FIFO,Work | Work SEIZE 1 | ADVANCE 10 | RELEASE 1 | UNLINK 1,Work,1",
        "ADVANCE 9000,8000",
    ],
)
def test_long_line_is_read_only_once(monkeypatch, wait):
    looks, file = [], Whereabouts._file
    monkeypatch.setattr(Whereabouts, "_file", lambda *args: looks.append(file(*args)))
    model = model_class(
        f"GENERATE 1 | {wait} | TERMINATE | GENERATE 4000 | TERMINATE 1 | START 1"
    )()
    runs = Runs()
    runs.record(model, 3000, 500)
    model.run()
    assert runs.recorder.recording().steps == 500
    assert 2000 < len(looks) < 3000 + 10 * 500
