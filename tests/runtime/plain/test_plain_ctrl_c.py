"""After Ctrl-C a plain model gives the uninterrupted figures or an error, never others."""

import gc
import subprocess
import sys

import pytest
import simpy
from plain_workshop import Workshop

from simpy_gpss import SimulationError


def interrupt_at(line_events, action):
    def trace(frame, event, argument):
        nonlocal line_events
        if (line_events := line_events - 1) == 0:
            raise KeyboardInterrupt
        return trace

    before = sys.gettrace()
    gc.disable()  # an interrupt in the finalizer of an earlier model would be swallowed
    sys.settrace(trace)
    try:
        with pytest.raises(KeyboardInterrupt):
            action()
    finally:
        sys.settrace(before)
        gc.enable()


def test_running_on_after_ctrl_c_at_any_line():
    expected = Workshop().run(until=900).rows
    outcomes = set()
    for line_events in range(300, 800):
        model = Workshop(env := simpy.Environment())
        interrupt_at(line_events, lambda: env.run(900))
        try:
            env.run(900)
            assert model.results().rows == expected
            outcomes.add("the same")
        except SimulationError as error:
            assert "interrupted" in str(error)
            outcomes.add("refused")
    assert outcomes == {"the same", "refused"}


def test_a_plain_model_loads_no_kernel():
    code = "import sys, simpy_gpss.plain; sys.exit(any('kernel' in name for name in sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
