"""Ctrl-C at any point, and then running on: the uninterrupted figures, or an error."""

import gc
import sys
from contextlib import suppress

import pytest
import simpy

from simpy_gpss import SimulationError
from support import model_class

DECK = (
    "Come GENERATE 4,2 | QUEUE Line | GATE NU Desk | Desk SEIZE Desk | DEPART Line | ADVANCE 5,2"
    " | RELEASE Desk | TERMINATE 1 | START 2,NP | RESET | START 3"
)
MODEL = model_class(DECK)


def interrupted(action, point):
    """Python looks for a signal as a function begins and as a built-in one returns."""
    left = point

    def profile(_frame, event, _argument):
        nonlocal left
        if event in ("call", "c_return") and not (left := left - 1):
            raise KeyboardInterrupt

    gc.disable()  # an earlier model's finalizers would swallow the interrupt
    sys.setprofile(profile)
    try:
        action()
    except KeyboardInterrupt:
        return True
    finally:
        sys.setprofile(None)
        gc.enable()
    return False


def each_interruption(begin, go_on, every=7):
    """The figures after running on, for each of the points at which that is not refused."""
    point, outcomes = 3, []
    while True:
        model, action = begin()
        if not interrupted(action, point := point + every):
            assert point > 100
            return outcomes
        with suppress(SimulationError):
            go_on(model, action)
            outcomes.append(model.results().report())


def with_host():
    env = simpy.Environment()
    model = MODEL(env)

    def breakdowns():
        while True:
            yield env.timeout(7)
            with model.facilities["DESK"].request(priority=1) as repair:
                yield repair
                yield env.timeout(1)

    env.process(breakdowns())
    model.start()
    return model, lambda: env.run(until=25)


def stepped():
    model = MODEL(simpy.Environment())
    model.start()

    def loop():
        while model.env.peek() < 25:
            model.env.step()

    return model, loop


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("begin", [with_host, stepped])
def test_running_the_environment_on(begin):
    model, action = begin()
    action()
    outcomes = each_interruption(begin, lambda _, action: action(), every=3)
    assert set(outcomes) <= {model.results().report()}


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("go_on", ["run", "resume", "start"])
def test_model_does_not_go_on_from_the_middle_of_its_run(go_on):
    def begin():
        model = MODEL()
        return model, model.run

    ran = []

    def goes_on(model, _):
        clock, finished = model.clock, model.termination_count == 0 and len(model.reports) == 1
        getattr(model, go_on)()
        ran.append(clock == 0 or finished)

    each_interruption(begin, goes_on, every=11)
    assert all(ran)


def test_figures_so_far_stay():
    class Cut(MODEL):
        def setup(self):
            super().setup()
            self.generate(self.cut, 9)

        def cut(self, xact):
            raise KeyboardInterrupt

    model = Cut()
    with pytest.raises(KeyboardInterrupt):
        model.run()
    assert model.results().clock == 9
    with pytest.raises(SimulationError, match="interrupted.*new model"):
        model.env.run(until=99)
