"""The environment's own `step`, `peek` and `run` keep their meaning."""

from math import inf

import pytest
from side_by_side import on_both

from support import model_class

TICKS = model_class("GENERATE 1 | TERMINATE 1")


def watch_steps(env):
    """As in SimPy's guide to monitoring."""
    times, step = [], env.step

    def tracing_step():
        times.append(env.peek())
        return step()

    env.step = tracing_step
    return times


def ticking(stage):
    def ticker(me):
        for _ in range(50):
            yield stage.wait(me, 1)

    return stage.launch(ticker)


@on_both
def test_patched_step_sees_every_instant(stage):
    stage = stage()
    times = watch_steps(stage.env)
    stage.env.run(ticking(stage))
    assert set(times) == set(range(51))


def test_patched_step_sees_every_instant_of_the_models_own_run():
    model = TICKS()
    times = watch_steps(model.env)
    model.run(50)
    assert set(times) >= set(range(1, 51))


@on_both
def test_step_after_an_aborted_run_takes_one_instant(stage):
    stage = stage()
    env = stage.env

    def faulty():
        yield env.timeout(2.5)
        raise KeyError("my own")

    ticking(stage)
    env.process(faulty())
    with pytest.raises(KeyError):
        env.run()
    env.step()
    assert 2.5 <= env.now <= 3


def test_run_that_its_count_ends_leaves_no_cut_off_behind():
    model = TICKS()
    assert model.run(3, until=1000).clock == 3
    assert model.env.peek() == inf


def test_aborted_run_leaves_no_cut_off_to_jump_to():
    model = TICKS()
    env = model.env

    def faulty():
        yield env.timeout(2.5)
        raise KeyError("my own")

    env.process(faulty())
    with pytest.raises(KeyError):
        model.run(5000, until=1000)
    env.run()
    assert env.now <= 3


@pytest.mark.parametrize("is_watched", [False, True])
def test_environment_reaches_the_models_very_time(is_watched):
    """0.2 + (0.9 - 0.2) is not 0.9."""
    model = model_class("GENERATE 0.2,,,1 | TERMINATE | GENERATE 0.9 | TERMINATE 1")()
    env = model.env
    if is_watched:
        watch_steps(env)
    env.run(model.start(1))
    assert env.now == 0.9
