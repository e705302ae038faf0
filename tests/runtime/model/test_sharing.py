"""`resources=`: the caller's own SimPy resources behind facilities and storages."""

import cProfile
import gc
import pstats
import random
import runpy
import weakref
from contextlib import suppress
from functools import cache
from itertools import product

import pytest
import simpy

from simpy_gpss import Model, ParameterError, SimulationError
from simpy_gpss.core.errors import Stop
from support import SAMPLES, model_class

DIALECTS = ("world", "classic", "h")
KINDS = (simpy.Resource, simpy.PriorityResource, simpy.PreemptiveResource)
SCENARIOS = 6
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


@cache
def built(deck, dialect, plain):
    return model_class(deck, dialect, plain)


def job(
    plain, dialect="world", at=1, priority=0, ask="SEIZE LATHE", give="RELEASE LATHE", before=""
):
    deck = JOB.format(at=at, priority=priority, ask=ask, give=give)
    return built(f"{before} | {deck}" if before else deck, dialect, plain)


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
@pytest.mark.parametrize("kind", KINDS)
def test_alone_it_gives_the_unshared_figures(plain, dialect, kind):
    busy, env = built(BUSY, dialect, plain), simpy.Environment()
    shared = busy(env, resources={"lathe": kind(env), "POOL": kind(env, 4)})
    assert shared.run().report() == busy().run().report()


@pytest.mark.parametrize("first", DIALECTS)
@pytest.mark.parametrize("second", DIALECTS)
def test_busy_models_never_exceed_the_capacity(plain, first, second):
    env = simpy.Environment()
    resources = {"LATHE": simpy.Resource(env), "POOL": simpy.PriorityResource(env, 4)}
    models = [
        built(BUSY, d, plain and n == 1)(env, n, resources=resources)
        for n, d in enumerate((first, second), 1)
    ]
    both = models[0].start(1000) & models[1].start(1000)
    while env.now < 1000 and not both.processed:
        env.step()
        assert resources["LATHE"].count <= 1 and resources["POOL"].count <= 4
    shares = [model.results().facilities.utilization["LATHE"] for model in models]
    assert min(shares) > 0.3 and 0.95 < sum(shares) <= 1


@pytest.mark.parametrize("dialect", DIALECTS)
def test_models_and_processes_take_turns(plain, dialect):
    env, log = simpy.Environment(), []
    lathe = simpy.Resource(env)
    models = [job(plain, dialect, at)(env, resources={"LATHE": lathe}) for at in (1, 3)]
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
def test_a_higher_priority_is_simpys_lower(plain, priority, turn):
    env, log = simpy.Environment(), []
    lathe = simpy.PriorityResource(env)
    use(env, lathe, 0, 10, [])
    use(env, lathe, 2, 1, log, priority=-1)
    job(plain, at=3, priority=priority)(env, resources={"LATHE": lathe}).start()
    env.run(50)
    assert log == [turn]


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("gate", ["GATE NU LATHE", "TEST E F$LATHE,0"])
def test_conditions_see_the_other_users(plain, dialect, gate):
    env = simpy.Environment()
    lathe = simpy.Resource(env)
    use(env, lathe, 0, 7, [])
    model = job(plain, dialect, ask=gate, give="ADVANCE 0")(env, resources={"LATHE": lathe})
    assert end_of(model) == 17


@pytest.mark.parametrize("test", ["GATE SE POOL", "TEST E S$POOL,0", "TEST E R$POOL,2"])
def test_a_storages_snas_count_the_other_users(plain, test):
    env = simpy.Environment()
    pool = simpy.Resource(env, 2)
    use(env, pool, 0, 7, [])
    waiting = job(plain, ask=test, give="ADVANCE 0", before="POOL STORAGE 2")
    assert end_of(waiting(env, resources={"POOL": pool})) == 17


@pytest.mark.parametrize("dialect", DIALECTS)
def test_several_units_are_taken_whole(plain, dialect):
    env, log = simpy.Environment(), []
    pool = simpy.Resource(env, 3)
    for time in (2, 3, 4):
        use(env, pool, 0, time, log)
    wide = job(plain, dialect, ask="ENTER POOL,3", give="LEAVE POOL,3", before="POOL STORAGE 3")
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


@pytest.mark.parametrize("ask", ["PREEMPT LATHE", "SEIZE LATHE | FUNAVAIL LATHE,CO"])
def test_blocks_that_cannot_work(plain, ask):
    env = simpy.Environment()
    with pytest.raises(SimulationError, match="shared through resources="):
        job(plain, ask=ask)(env, resources={"LATHE": simpy.Resource(env)}).run(1)


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("MILL", simpy.Resource, "the model has: LATHE, POOL"),
        ("LATHE", lambda env: simpy.Resource(simpy.Environment()), "another environment"),
        ("LATHE", lambda env: simpy.Resource(env, 2), "capacity 2"),
        ("POOL", simpy.Resource, "the model's is 3"),
        ("LATHE", lambda env: job(True)(env).lathe, "give it to both"),
        ("LATHE", simpy.Store, "not Store"),
        ("LATHE", lambda env: job(False)(env).lathe, "give it to both"),
    ],
)
def test_resources_that_cannot_work(plain, name, make, message):
    env = simpy.Environment()
    with pytest.raises(ParameterError, match=message):
        job(plain, before="POOL STORAGE 3")(env, resources={name: make(env)})


def test_a_decks_own_parameter_named_resources(plain):
    class Own(Model):
        def setup(self, resources=2):
            self.resources = resources

    assert (Own().resources, Own(resources=5).resources) == (2, 5)
    assert (
        model_class("Resources EQU 2 | GENERATE Resources | TERMINATE 1", plain=plain)(resources=5)
        .run(1)
        .clock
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


def test_what_only_the_resource_can_do_is_refused(plain):
    env = simpy.Environment()
    pool = job(plain, ask="ENTER POOL", give="LEAVE POOL", before="POOL STORAGE 3")
    storage = pool(env, resources={"POOL": simpy.Resource(env, 3)}).storages["POOL"]
    with pytest.raises(ValueError, match="request that simpy.Resource itself"):
        storage.request()
    with pytest.raises(Stop, match="another capacity"):
        storage.capacity = 2
    with pytest.raises(Stop, match="preempting request"), storage.outage():
        pass


def test_the_queue_reads_as_a_list(plain):
    env = simpy.Environment()
    lathe = simpy.PriorityResource(env)
    _, low, high = lathe.request(), lathe.request(5), lathe.request(-5)
    job(plain)(env, resources={"LATHE": lathe}).start()
    env.run(2)
    assert [request.priority for request in lathe.queue] == [-5, 0, 5]
    assert (lathe.queue[0], lathe.queue[-1], lathe.queue.index(low)) == (high, low, 2)
    high.cancel()
    assert lathe.queue[1:] == [low] and high not in lathe.queue


# Preemption


def hold(env, resource, at, time, log, **keywords):
    """Logs when it gets the resource, and by whom and when it is displaced."""

    def process():
        yield env.timeout(at)
        with resource.request(**keywords) as request:
            try:
                yield request
                log.append(env.now)
                yield env.timeout(time)
            except simpy.Interrupt as interrupt:
                assert interrupt.cause.resource is resource
                log.append((interrupt.cause.usage_since, env.now, interrupt.cause.by.number))

    env.process(process())


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize(
    ("keywords", "turn", "end"),
    [
        ({"priority": -1}, 4, 16),
        ({"priority": 0}, 11, 11),
        ({"priority": -1, "preempt": False}, 11, 11),
    ],
)
def test_a_preempting_request_suspends_the_transaction(plain, dialect, keywords, turn, end):
    env, log = simpy.Environment(), []
    lathe = simpy.PreemptiveResource(env)
    hold(env, lathe, 4, 5, log, **keywords)
    model = job(plain, dialect)(env, resources={"LATHE": lathe})
    assert end_of(model) == end
    row = model.results().rows["facilities"][0]
    assert (row["entries"], row["utilization"]) == (1, pytest.approx(10 / end))
    env.run(30)
    assert log == [turn]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_displaced_goes_ahead_of_its_equals_after_all_stops(plain, dialect):
    env, log = simpy.Environment(), []
    lathe = simpy.PreemptiveResource(env)
    first = job(plain, dialect)(env, resources={"LATHE": lathe})
    second = job(not plain, dialect, at=2)(env, resources={"LATHE": lathe})
    hold(env, lathe, 4, 5, log, priority=-1)
    hold(env, lathe, 6, 2, log, priority=-1)
    done = second.start(1)
    assert end_of(first) == 18  # 3 of its 10 by 4, and the other 7 from 11
    env.run(done)
    assert (env.now, log) == (28, [4, 9])


def test_a_waiting_transaction_does_not_shield_the_owner(plain):
    env, log = simpy.Environment(), []
    lathe = simpy.PreemptiveResource(env)
    for at, priority in ((1, 0), (2, 5)):
        job(plain, at=at, priority=priority)(env, resources={"LATHE": lathe}).start()
    hold(env, lathe, 4, 5, log, priority=-1)
    env.run(50)
    assert log == [4]


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize(
    ("mode", "priority", "hosts", "displaces"),
    [("", 0, 0, True), (",PR", 0, 0, False), (",PR", 1, 0, True), ("", 0, -1, False)],
)
def test_preempt_interrupts_the_hosts_process(plain, dialect, mode, priority, hosts, displaces):
    env, log = simpy.Environment(), []
    lathe = simpy.PreemptiveResource(env)
    hold(env, lathe, 1, 20, log, priority=hosts)
    urgent = job(plain, dialect, 3, priority, f"PREEMPT LATHE{mode}", "RETURN LATHE")
    assert end_of(urgent(env, resources={"LATHE": lathe})) == (13 if displaces else 31)
    assert log == ([1, (1, 3, 1)] if displaces else [1])


@pytest.mark.parametrize(("first", "ends"), [("SEIZE", (21, 13)), ("PREEMPT", (11, 21))])
@pytest.mark.parametrize("other_is_plain", [False, True])
def test_preempt_suspends_another_models_transaction(plain, other_is_plain, first, ends):
    env, seen = simpy.Environment(), {}
    resources = {"LATHE": simpy.PreemptiveResource(env)}
    give = "RELEASE LATHE" if first == "SEIZE" else "RETURN LATHE"
    early = job(other_is_plain, ask=f"{first} LATHE", give=give)
    late = job(plain, at=3, ask="PREEMPT LATHE", give="RETURN LATHE")
    for n, model in enumerate((early, late)):
        done = model(env, resources=resources).start(1)
        done.callbacks.append(lambda _, n=n: seen.update({n: env.now}))
    env.run(50)
    assert (seen[0], seen[1]) == ends


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("units", [1, 2])
def test_a_storage_loses_one_unit_to_each_preempting_request(plain, dialect, units):
    env, log = simpy.Environment(), []
    pool = simpy.PreemptiveResource(env, units + 1)
    hold(env, pool, 2, 30, log, priority=-1)  # takes the free unit
    hold(env, pool, 4, 5, log, priority=-1)
    ask, give = f"ENTER POOL,{units}", f"LEAVE POOL,{units}"
    model = job(plain, dialect, ask=ask, give=give, before=f"POOL STORAGE {units + 1}")(
        env, resources={"POOL": pool}
    )
    assert (end_of(model), log, pool.count) == (16, [2, 4], 1)
    row = model.results().rows["storages"][0]
    assert (row["entries"], row["mean_content"]) == (units, pytest.approx((15 * units - 5) / 16))


def test_clear_ends_the_claims_of_the_displaced():
    env = simpy.Environment()
    resources = {"LATHE": simpy.PreemptiveResource(env), "POOL": simpy.PreemptiveResource(env)}
    both = job(False, ask="SEIZE LATHE | ENTER POOL", before="POOL STORAGE 1")
    model = both(env, resources=resources)
    for resource in resources.values():
        hold(env, resource, 2, 5, [], priority=-1)
    model.start()
    env.run(3)
    assert [len(resource.queue) for resource in resources.values()] == [1, 1]
    model.clear()
    assert not any(resource.queue for resource in resources.values())


def test_the_factory_stops_for_the_union_of_nights_and_repairs(monkeypatch):
    monkeypatch.syspath_prepend(SAMPLES)
    simulate = runpy.run_path(SAMPLES / "factory.py")["simulate"]
    exact, plain = (
        runpy.run_path(SAMPLES / f)["Workshop"] for f in ("workshop.py", "plain/workshop.py")
    )
    # By day, into the first night, within it, and out of it: 180 minutes beside two nights of 480.
    failures = [(100, 60), (900, 120), (1100, 30), (1400, 100)]
    used = [
        [
            results.facilities.utilization["LATHE"] * 2880
            for results in simulate(2, failures, models)
        ]
        for models in ((exact, exact), (exact, plain), (plain, plain))
    ]
    # Two workshops overload the lathe, so it idles only until the first order, at 8 to 16.
    assert 1740 - 16 <= sum(used[0]) <= 1740 - 8
    assert used[1:] == [pytest.approx(used[0])] * 2


def random_deck(rng):
    def times(mean):
        return f"{mean},{mean - 1}"

    lines = ["POOL STORAGE 4"]
    for n in range(rng.randint(2, 4)):
        lines.append(f"GENERATE {times(rng.randint(14, 30))},,,{rng.randint(0, 2)}")
        for m in range(rng.randint(1, 2)):
            units, delay = rng.randint(1, 3), f"ADVANCE {times(rng.randint(2, 5))}"
            lines += rng.choice(
                [
                    ["SEIZE LATHE", delay, "RELEASE LATHE"],
                    ["PREEMPT LATHE", delay, "RETURN LATHE"],
                    ["PREEMPT LATHE,PR", delay, "RETURN LATHE"],
                    [f"ENTER POOL,{units}", delay, f"LEAVE POOL,{units}"],
                    ["ENTER POOL", "SEIZE LATHE", delay, "RELEASE LATHE", "LEAVE POOL"],
                    ["ENTER POOL", "SEIZE LATHE", "RELEASE LATHE", "LEAVE POOL"],
                    [f"TRANSFER BOTH,A{n}{m}X,B{n}{m}X", f"A{n}{m}X PREEMPT LATHE", delay, "RETURN LATHE", "TERMINATE 1", f"B{n}{m}X ENTER POOL,3", delay, "LEAVE POOL,3"],
                    ["GATE NU LATHE", "ENTER POOL", delay, "LEAVE POOL"],
                    ["GATE SNF POOL", "SEIZE MILL", delay, "RELEASE MILL"],
                    [f"QUEUE L{n}{m}X", "SEIZE MILL", "SEIZE LATHE", f"DEPART L{n}{m}X", delay, "RELEASE LATHE", "RELEASE MILL"],
                ]
            )  # fmt: skip
        lines.append("TERMINATE 1")
    lines.append("GENERATE 25,20 | SEIZE LATHE | ADVANCE 2,1 | RELEASE LATHE | ENTER POOL")
    lines.append("ADVANCE 5,4 | LEAVE POOL | SEIZE MILL | ADVANCE 2,1 | RELEASE MILL | TERMINATE 1")
    return " | ".join([*lines, "START 40"])


def figures(model):
    rows = model.results().rows
    return {
        (section, row["name"], column): value
        for section in ("facilities", "storages", "queues")
        for row in rows[section]
        for column, value in row.items()
    }


def scenario(deck, dialect, kinds, seed):
    """Models among breakdowns and outages."""
    env, rng, log = simpy.Environment(), random.Random(seed), []
    resources = {"LATHE": simpy.PreemptiveResource(env), "POOL": simpy.PreemptiveResource(env, 4)}
    models = []

    def outage(mill, at, time):
        yield env.timeout(at)
        with mill.outage():
            yield env.timeout(time)

    def visit(resource, at, time, priority, preempt):
        yield env.timeout(at)
        with resource.request(priority, preempt) as request:
            try:
                yield request
                yield env.timeout(time)
                log.append((at, env.now))
            except simpy.Interrupt:
                log.append((at, -env.now))

    for resource, _ in product(resources.values(), range(25)):
        how = rng.randint(-3, 1), rng.random() < 0.8
        env.process(visit(resource, rng.uniform(0, 300), rng.uniform(0, 6), *how))
    for n, plain in enumerate(kinds):
        models.append(built(deck, dialect, plain)(env, seed + n + 1, resources=resources))
        models[-1].start()
        for _ in range(6):
            env.process(
                outage(models[-1].facilities["MILL"], *(rng.uniform(0, t) for t in (300, 20)))
            )
    while env.peek() < 300:
        env.step()
        assert all(resource.count <= resource.capacity for resource in resources.values())
    env.run(300)
    return dict(log) | {(n, *key): v for n, m in enumerate(models) for key, v in figures(m).items()}


@pytest.mark.parametrize(("dialect", "models"), [("world", 2), ("h", 1), ("classic", 1)])
@pytest.mark.parametrize("seed", range(SCENARIOS))
def test_random_preemption_gives_the_same_figures_for_both_kinds(dialect, models, seed):
    deck = random_deck(random.Random(seed))
    # Two models with whole times would tie, and SimPy's schedule would decide between them.
    exact, *others = (
        scenario(deck, dialect, kinds, seed) for kinds in product((False, True), repeat=models)
    )
    assert others == [pytest.approx(exact)] * len(others)


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("seed", range(SCENARIOS))
def test_alone_a_deck_that_preempts_gives_the_unshared_figures(plain, dialect, seed):
    kind, env = built(random_deck(random.Random(seed)), dialect, plain), simpy.Environment()
    resources = {"LATHE": simpy.PreemptiveResource(env), "POOL": simpy.PreemptiveResource(env, 4)}
    assert kind(env, resources=resources).run(300).report() == kind().run(300).report()


RUSH = (
    "POOL STORAGE 4 | GENERATE 4,3,,20 | SEIZE LATHE | ADVANCE 3,2 | RELEASE LATHE | TRANSFER ,FIT"
    " | GENERATE 7,6,,20,1 | PREEMPT LATHE | ADVANCE 2,1 | RETURN LATHE | GATE SNF POOL | ENTER POOL"
    " | ADVANCE 2,1 | LEAVE POOL | TERMINATE 1"
    " | GENERATE 9,8,,20,2 | PREEMPT LATHE,PR | ADVANCE 2,1 | RETURN LATHE"
    " | FIT ENTER POOL,3 | ADVANCE 2,1 | LEAVE POOL,3 | TERMINATE 1 | START 60"
)


@pytest.mark.parametrize("seed", range(SCENARIOS))
def test_among_ties_and_preemptions_everyone_finishes(seed):
    env, rng = simpy.Environment(), random.Random(seed)
    resources = {"LATHE": simpy.PreemptiveResource(env), "POOL": simpy.PreemptiveResource(env, 4)}
    for resource, _ in product(resources.values(), range(40)):
        hold_for = rng.randrange(200), rng.randrange(4)
        env.process(stop(env, resource, *hold_for, rng.randint(-3, 0)))
    kinds = [(rng.choice(DIALECTS), rng.random() < 0.5) for _ in range(3)]
    ends = [
        built(RUSH, *kind)(env, seed + n + 1, resources=resources).start(60)
        for n, kind in enumerate(kinds)
    ]
    while env.peek() < 10_000:
        env.step()
        assert all(resource.count <= resource.capacity for resource in resources.values())
    assert all(end.processed for end in ends)
    assert not any(resource.users or resource.queue for resource in resources.values())


def stop(env, resource, at, time, priority):
    yield env.timeout(at)
    with resource.request(priority) as request, suppress(simpy.Interrupt):
        yield request
        yield env.timeout(time)


@pytest.mark.parametrize("dialect", ["world", "h"])
def test_a_removed_owner_leaves_the_queue(plain, dialect):
    deck = (
        "GENERATE ,,1,1 | SEIZE LATHE | ADVANCE 10 | RELEASE LATHE | TERMINATE"
        " | AWAY SAVEVALUE REST,P1 | TERMINATE"
        " | GENERATE ,,4,1,1 | PREEMPT LATHE,PR,AWAY,1,RE | ADVANCE 2 | RETURN LATHE | TERMINATE 1"
    )
    env = simpy.Environment()
    lathe = simpy.PreemptiveResource(env)
    model = built(deck, dialect, plain)(env, resources={"LATHE": lathe})
    assert (end_of(model), model.savevalues["REST"]) == (6, 7)
    assert (lathe.count, len(lathe.queue)) == (0, 0)


# Cost


@pytest.mark.parametrize("ask", ["SEIZE LATHE", "GATE NU LATHE | SEIZE LATHE"])
def test_the_resource_keeps_no_model_alive(plain, ask):
    env, gone = simpy.Environment(), []
    lathe = simpy.PriorityResource(env)
    # An exact model comes to rest with a line, and a plain one runs out of arrivals.
    deck = f"GENERATE 1,,,5 | {ask} | ADVANCE 10 | RELEASE LATHE | TERMINATE 1"
    for _ in range(3):
        model = built(deck, "world", plain)(env, resources={"LATHE": lathe})
        model.start(2)
        env.run()
        gone.append(weakref.ref(model))
    del model
    gc.collect()
    assert [each() for each in gone] == [None] * 3
    assert (lathe.count, len(lathe.queue)) == (0, 0)


def test_a_cleared_model_is_free_at_once():
    env = simpy.Environment()
    lathe = simpy.Resource(env)
    deck = "GENERATE 1 | SEIZE LATHE | ADVANCE 10 | RELEASE LATHE | TERMINATE 1"
    model = model_class(deck)(env, resources={"LATHE": lathe})
    model.run(3)
    model.clear()
    gone = weakref.ref(model)
    del model
    gc.collect()
    assert gone() is None


def test_a_model_that_only_the_resource_knows_lives_on(plain):
    env, log = simpy.Environment(), []
    lathe = simpy.Resource(env)
    use(env, lathe, 0, 7, [])
    use(env, lathe, 8, 1, log)
    job(plain, ask="GATE NU LATHE | SEIZE LATHE")(env, resources={"LATHE": lathe}).start()
    env.run(3)
    gc.collect()
    env.run(30)
    assert log == [17]


@pytest.mark.parametrize("dialect", ["world", "h"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_long_line_takes_no_more_calls_for_each_customer(plain, dialect, kind):
    deck = "POOL STORAGE 3 | GENERATE 1 | ENTER POOL,2 | ADVANCE 5 | LEAVE POOL,2 | TERMINATE 1"

    def calls(customers):
        env, profile = simpy.Environment(), cProfile.Profile()
        model = built(deck, dialect, plain)(env, resources={"POOL": kind(env, 3)})
        profile.runcall(model.run, customers)
        return pstats.Stats(profile).total_calls

    assert calls(400) < 11 * calls(40)
