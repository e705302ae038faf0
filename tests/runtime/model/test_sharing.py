"""`resources=`: the caller's own SimPy resources behind facilities and storages."""

import pytest
import simpy

from simpy_gpss import Model, ParameterError, SimulationError
from support import model_class

DIALECTS = ("world", "classic", "h")
JOB = "GENERATE ,,{at},1,{priority} | {ask} | ADVANCE 10 | {give} | TERMINATE 1"
BUSY = (
    "POOL STORAGE 4 | GENERATE 9,6 | QUEUE LINE | SEIZE LATHE | DEPART LINE | ADVANCE 4,3"
    " | RELEASE LATHE | SEIZE LATHE | ADVANCE 1 | RELEASE LATHE | ENTER POOL,3 | ADVANCE 5,4"
    " | LEAVE POOL,3 | TERMINATE 1"
    " | GENERATE 12,9,,,2 | SEIZE LATHE | ADVANCE 3,2 | RELEASE LATHE | ENTER POOL,2 | ADVANCE 4,3"
    " | LEAVE POOL,2 | TERMINATE"
    " | GENERATE 15,9 | GATE NU LATHE | TRANSFER BOTH,ONE,TWO | ONE ENTER POOL | ADVANCE 6,5"
    " | LEAVE POOL | TERMINATE | TWO SEIZE LATHE | ADVANCE 1 | RELEASE LATHE | TERMINATE | START 300"
)


def job(dialect="world", at=1, priority=0, ask="SEIZE LATHE", give="RELEASE LATHE", before=""):
    deck = JOB.format(at=at, priority=priority, ask=ask, give=give)
    return model_class(f"{before} | {deck}" if before else deck, dialect)


def use(env, resource, at, time, log, **keywords):
    def process():
        yield env.timeout(at)
        with resource.request(**keywords) as request:
            yield request
            log.append(env.now)
            yield env.timeout(time)

    env.process(process())


def end_of(model):
    model.env.run(model.start(1))
    return model.env.now


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("kind", [simpy.Resource, simpy.PriorityResource])
def test_alone_it_gives_the_unshared_figures(dialect, kind):
    busy, env = model_class(BUSY, dialect), simpy.Environment()
    shared = busy(env, resources={"lathe": kind(env), "POOL": kind(env, 4)})
    assert shared.run().report() == busy().run().report()


@pytest.mark.parametrize("first", DIALECTS)
@pytest.mark.parametrize("second", DIALECTS)
def test_busy_models_never_exceed_the_capacity(first, second):
    env = simpy.Environment()
    resources = {"LATHE": simpy.Resource(env), "POOL": simpy.PriorityResource(env, 4)}
    models = [
        model_class(BUSY, d)(env, n, resources=resources) for n, d in enumerate((first, second), 1)
    ]
    both = models[0].start(1000) & models[1].start(1000)
    while env.now < 1000 and not both.processed:
        env.step()
        assert resources["LATHE"].count <= 1 and resources["POOL"].count <= 4
    shares = [model.results().facilities.utilization["LATHE"] for model in models]
    assert min(shares) > 0.3 and 0.95 < sum(shares) <= 1


@pytest.mark.parametrize("dialect", DIALECTS)
def test_models_and_processes_take_turns(dialect):
    env, log = simpy.Environment(), []
    lathe = simpy.Resource(env)
    models = [job(dialect, at)(env, resources={"LATHE": lathe}) for at in (1, 3)]
    use(env, lathe, 2, 5, log)
    for model in models:
        model.start()
    env.run(4)
    assert (lathe.count, len(lathe.queue)) == (1, 2)
    env.run(25)
    assert log == [11]
    used = [model.results().facilities.utilization["LATHE"] for model in models]
    assert used == pytest.approx([10 / 25, 9 / 25])


@pytest.mark.parametrize(("priority", "turn"), [(0, 10), (2, 20)])
def test_a_higher_priority_is_simpys_lower(priority, turn):
    env, log = simpy.Environment(), []
    lathe = simpy.PriorityResource(env)
    use(env, lathe, 0, 10, [])
    use(env, lathe, 2, 1, log, priority=-1)
    job(at=3, priority=priority)(env, resources={"LATHE": lathe}).start()
    env.run(50)
    assert log == [turn]


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("gate", ["GATE NU LATHE", "TEST E F$LATHE,0"])
def test_conditions_see_the_other_users(dialect, gate):
    env = simpy.Environment()
    lathe = simpy.Resource(env)
    use(env, lathe, 0, 7, [])
    model = job(dialect, ask=gate, give="ADVANCE 0")(env, resources={"LATHE": lathe})
    assert end_of(model) == 17


@pytest.mark.parametrize("dialect", DIALECTS)
def test_several_units_are_taken_whole(dialect):
    env, log = simpy.Environment(), []
    pool = simpy.Resource(env, 3)
    for time in (2, 3, 4):
        use(env, pool, 0, time, log)
    wide = job(dialect, ask="ENTER POOL,3", give="LEAVE POOL,3", before="POOL STORAGE 3")
    one, other = (wide(env, resources={"POOL": pool}) for _ in range(2))
    env.run(one.start(1) & other.start(1))
    assert (env.now, pool.count) == (24, 0)


def test_clear_and_interrupts_give_back():
    env = simpy.Environment()
    lathe = simpy.Resource(env)
    deck = "GENERATE 1 | ASK SEIZE LATHE | ADVANCE 50 | RELEASE LATHE | TERMINATE 1"
    model = model_class(deck)(env, resources={"LATHE": lathe})
    model.start()
    env.run(3.5)
    waiter = model.transaction(2)
    waiter.interrupt()
    with pytest.raises(simpy.Interrupt):
        env.run(waiter)
    assert (lathe.count, len(lathe.queue)) == (1, 1)
    model.clear()
    assert (lathe.count, len(lathe.queue)) == (0, 0)


def test_a_model_at_rest_blocks_nobody():
    env, log = simpy.Environment(), []
    lathe = simpy.Resource(env)
    deck = "GENERATE 1 | SEIZE LATHE | ADVANCE 10 | RELEASE LATHE | TERMINATE 1"
    model = model_class(deck)(env, resources={"LATHE": lathe})
    use(env, lathe, 5.5, 5, log)
    model.start(1)
    env.run(12)
    assert log == [11]
    with pytest.raises(SimulationError, match="held facility LATHE"):
        model.start(1)
    env.run(20)
    assert end_of(model) == 30


@pytest.mark.parametrize("ask", ["PREEMPT LATHE", "FUNAVAIL LATHE"])
def test_blocks_that_cannot_work(ask):
    env = simpy.Environment()
    with pytest.raises(SimulationError, match="shared through resources="):
        end_of(job(ask=ask)(env, resources={"LATHE": simpy.Resource(env)}))


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("MILL", simpy.Resource, "the model has: LATHE, POOL"),
        ("LATHE", lambda env: simpy.Resource(simpy.Environment()), "another environment"),
        ("LATHE", lambda env: simpy.Resource(env, 2), "capacity 2"),
        ("POOL", simpy.Resource, "the model's is 3"),
        ("LATHE", simpy.PreemptiveResource, "PreemptiveResource"),
        ("LATHE", simpy.Store, "not Store"),
        ("LATHE", lambda env: job()(env).lathe, "give it to both"),
    ],
)
def test_resources_that_cannot_work(name, make, message):
    env = simpy.Environment()
    with pytest.raises(ParameterError, match=message):
        job(before="POOL STORAGE 3")(env, resources={name: make(env)})


def test_a_decks_own_parameter_named_resources():
    class Own(Model):
        def setup(self, resources=2):
            self.resources = resources

    assert (Own().resources, Own(resources=5).resources) == (2, 5)
    assert (
        model_class("Resources EQU 2 | GENERATE Resources | TERMINATE 1")(resources=5).run(1).clock
        == 5
    )


@pytest.mark.parametrize(
    "block",
    [
        lambda xact, other: xact.seize(other.facility("A")),
        lambda xact, other: xact.preempt(other.facility("A")),
        lambda xact, other: xact.enter(other.storage("A", 2)),
        lambda xact, other: xact.queue(other.queue("A")),
        lambda xact, other: xact.add(other.savevalue("A"), 1),
        lambda xact, other: xact.set_switch(other.switch("A")),
        lambda xact, other: xact.save_cell(other.matrix("A", 1, 1), 1, 1, 1),
        lambda xact, other: xact.tabulate(other.table("A", lambda: 1, 0, 1, 3)),
        lambda xact, other: xact.link(other.chain("A")),
        lambda xact, other: xact.join(other.group("A")),
        lambda xact, other: xact.wait_until(lambda: other.facility("A").busy),
        lambda xact, other: xact.wait_until(lambda: other.savevalue("A", 0).value),
    ],
)
def test_another_models_entity_is_refused(block):
    class Borrower(Model):
        def setup(self):
            self.generate(self.part, 1)

        def part(self, xact):
            yield block(xact, Model(self.env))

    with pytest.raises(SimulationError, match="another model.*resources="):
        Borrower().run(until=5)
