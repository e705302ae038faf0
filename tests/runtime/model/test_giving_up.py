"""`within=`, and the SimPy idiom that it replaces."""

import pytest
import simpy

from simpy_gpss import Model, SimulationError, dialects

ASKS = {
    "seize": lambda model, xact, within: xact.seize(model.desk, within=within),
    "enter": lambda model, xact, within: xact.enter(model.room, 2, within=within),
    "wait_until": lambda model, xact, within: xact.wait_until(
        lambda: model.desk.free, within=within
    ),
}


class Shop(Model):
    """All is taken from 1 to 11."""

    def setup(self, arrival=2):
        self.desk, self.room, self.log = self.facility("DESK"), self.storage("ROOM", 2), []
        self.generate(self.owner, first=1, limit=1)
        self.generate(self.customer, first=arrival, limit=1)

    def owner(self, xact):
        yield xact.seize(self.desk)
        yield xact.enter(self.room)
        yield xact.advance(10)
        yield xact.leave(self.room)
        yield xact.release(self.desk)


@pytest.mark.parametrize("is_shared", [False, True])
@pytest.mark.parametrize("rules", [dialects.WORLD, dialects.CLASSIC, dialects.H])
@pytest.mark.parametrize("ask", ASKS)
@pytest.mark.parametrize(
    ("arrival", "within", "answer"),
    [
        (2, 5, (False, 7)),
        (2, 0, (False, 2)),
        (2, 9, (True, 11)),
        (2, 15, (True, 11)),
        (12, 1, (True, 12)),
    ],
)
def test_within_answers(is_shared, rules, ask, arrival, within, answer):
    class Impatient(Shop):
        dialect = rules

        def customer(self, xact):
            self.log.append(((yield ASKS[ask](self, xact, within)), self.clock))
            yield xact.advance(30)
            self.log.append(self.clock)
            yield xact.advance(100)

    env = simpy.Environment()
    resources = {"DESK": simpy.Resource(env), "ROOM": simpy.Resource(env, 2)} if is_shared else {}
    shop = Impatient(env, arrival=arrival, resources=resources)
    shop.run(until=3).report()
    shop.run(until=60)
    assert shop.log == [answer, answer[1] + 30]
    taken = {"wait_until": 0, "seize": 1, "enter": 2}[ask] if answer[0] else 0
    assert shop.desk.entries + shop.room.entries == 2 + taken
    assert not any(resource.queue for resource in resources.values())


def left(self, xact):
    yield xact.seize(self.desk) | self.env.timeout(5)


def right(self, xact):
    yield self.env.timeout(5) & xact.enter(self.room, 2)


def named(self, xact):
    request = xact.seize(self.desk)
    yield request | self.env.timeout(5)


def listed(self, xact):
    yield self.env.any_of([xact.seize(self.desk), self.env.timeout(5)])


@pytest.mark.parametrize("arrival", [2, 12])
@pytest.mark.parametrize("customer", [left, right, named, listed])
def test_combining_a_block_is_an_error_at_its_line(customer, arrival):
    with pytest.raises(
        SimulationError, match=r"(Type|Attribute)Error.*line \d+ of .*test_giving_up"
    ):
        type("Combining", (Shop,), {"customer": customer})(arrival=arrival).run(until=20)


def test_another_failed_operator_keeps_its_cause():
    class Wrong(Shop):
        def customer(self, xact):
            yield xact.advance(None | 1)

    with pytest.raises(SimulationError, match="unsupported operand"):
        Wrong().run(until=20)
