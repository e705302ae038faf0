"""Hand-written methods that do what no generated one does."""

import numpy as np
import pytest

from simpy_gpss import SimulationError
from support import model_class


def _with_method(method):
    class Edited(model_class("GENERATE 7 | TERMINATE 1")):
        def setup(self):
            super().setup()
            self.flag = self.savevalue("FLAG")
            self.generate(self.own, first=1, limit=1)

        own = method

    return Edited()


def test_yielded_stop_iteration_is_no_return():
    def own(self, xact):
        yield StopIteration()

    with pytest.raises(SimulationError, match="no block or event"):
        _with_method(own).run(3)


def test_transfer_all_without_ways_is_refused():
    def own(self, xact):
        yield xact.transfer_all({})

    with pytest.raises(SimulationError, match="at least one way"):
        _with_method(own).run(3)


def test_numpy_operands_count_as_python_reals():
    def own(self, xact):
        yield xact.save(self.flag, np.True_)
        yield xact.advance(2**24)
        yield xact.advance(np.float32(0.25))
        yield xact.wait_until(lambda: False, within=np.float32(0.25))
        return xact.terminate(10**7)

    model = _with_method(own)
    model.sources["GENERATE_1"].enabled = False
    assert model.run(10**7).clock == 1 + 2**24 + 0.5
    assert model.flag.value == 1


def test_stop_iteration_in_a_method_that_never_yields_is_no_return():
    with pytest.raises((StopIteration, SimulationError)):
        _with_method(lambda self, xact: next(iter(()))).run(3)
