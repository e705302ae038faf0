"""One scenario, staged on stock SimPy and on a model."""

import pytest
import simpy

from support import model_class

HOST = model_class("GENERATE ,,,0 | Visit SEIZE Desk | RELEASE Desk | TERMINATE", entries=["visit"])


class Stock:
    """An actor is a generator function that takes its own process."""

    def __init__(self):
        self.env = simpy.Environment()
        self.desk = simpy.Resource(self.env)
        self._requests = {}

    def launch(self, actor):
        def body():
            yield from actor(self.env.active_process)

        return self.env.process(body())

    def wait(self, me, delay):
        return self.env.timeout(delay)

    def seize(self, me):
        self._requests[me] = self.desk.request()
        return self._requests[me]

    def release(self, me):
        return self.desk.release(self._requests[me])


class Hosted:
    """The same, where each actor is a transaction and the desk a facility."""

    def __init__(self):
        class Host(HOST):
            def visit(self, xact):
                yield from actors[xact](xact)
                return xact.terminate()

        self._actors = actors = {}
        self.model = Host()
        self.env, self.desk = self.model.env, self.model.facilities["DESK"]
        self.model.start()

    def launch(self, actor):
        xact = self.model.inject("VISIT")
        self._actors[xact] = actor
        return xact

    def wait(self, me, delay):
        return me.advance(delay)

    def seize(self, me):
        return me.seize(self.desk)

    def release(self, me):
        return me.release(self.desk)


on_both = pytest.mark.parametrize("stage", [Stock, Hosted])
