"""Hand-written plain models give the figures of the decks that they stand for."""

import pytest
from plain_workshop import Workshop

import gpss2simpy
from simpy_gpss import dialects, plain

SECTIONS = ("facilities", "storages", "queues", "tables", "chains", "savevalues", "matrices")
HOLDERS = ("owner", "seized_by", "preempted_by")
each_dialect = pytest.mark.parametrize("dialect", ["classic", "h"])


def figures(results):
    rows = {
        (section, row["name"], key): value != 0 if key in HOLDERS else value
        for section in SECTIONS
        for row in results.rows[section]
        if row.get("value") != 0
        for key, value in row.items()
        if key not in ("number", "qtable")
    }
    return rows | {"start": results.start_time, "clock": results.clock}


class Arrivals(plain.Model):
    def every(self, mean, spread, process, priority=0):
        def source():
            while True:
                yield self.timeout(self.around(self.rn(1), mean, spread), priority)
                self.env.process(process())

        self.add_source(source, process)

    def delay(self, mean, spread):
        return self.around(self.rn(1), mean, spread, closed=True)


@pytest.fixture
def agree(tmp_path):
    def check(model, dialect, deck, count=400):
        path = tmp_path / "deck.gps"
        path.write_text("".join(f"{card(line.strip())}\n" for line in deck.split("|")))
        exact = gpss2simpy.load(path, dialect=dialect)
        ours = type("Plain", (model,), {"dialect": dialects.BY_NAME[dialect]})
        assert figures(ours().run(count)) == figures(exact().run(count))

    def card(text):
        label, _, rest = text.rpartition(": ")
        return f" {label:<7} {rest}" if label else f"         {rest}"

    return check


@pytest.mark.parametrize(
    "how", [{}, {"warmup": 50}, {"warmup_time": 300}, {"until": 1000}, {"start": 20}]
)
@pytest.mark.parametrize("seed", [None, 7])
def test_workshop(request, how, seed):
    exact = gpss2simpy.load(request.config.rootpath / "samples" / "workshop.gps")
    ours, theirs = (kind(seed=seed, room=1).run(**how) for kind in (Workshop, exact))
    assert figures(ours) == figures(theirs)


@each_dialect
@pytest.mark.parametrize("mode", ["preempt", "interrupt"])
def test_preemption(agree, dialect, mode):
    class Shop(Arrivals):
        def setup(self):
            self.every(20, 7, lambda: self.job(0, 9, 5))
            self.every(
                23, 11, lambda: self.job(1, 8, 6, **{mode: True}, by_priority=True), priority=1
            )

        def job(self, priority, mean, spread, **how):
            with self.facility("MILL").request(-priority, **how) as request:
                yield request
                yield from self.work(self.delay(mean, spread), priority)
            self.terminate()

    agree(
        Shop,
        dialect,
        f"""GENERATE 20,7 | ADVANCE 0 | SEIZE MILL | ADVANCE 9,5 | RELEASE MILL | TERMINATE 1
        | GENERATE 23,11,,,1 | ADVANCE 0 | PREEMPT MILL{",PR" if mode == "preempt" else ""} | ADVANCE 8,6
        | RETURN MILL | TERMINATE 1""",
    )


@each_dialect
def test_outages(agree, dialect):
    class Shop(Arrivals):
        def setup(self):
            self.mill = self.facility("MILL")
            self.every(20, 7, self.job)
            self.every(100, 30, self.outage)

        def job(self):
            yield self.mill.request()
            yield from self.work(self.delay(12, 5))
            plain.release(self.mill)
            self.terminate()

        def outage(self):
            self.mill.available = False
            yield self.env.timeout(self.delay(20, 9))
            self.mill.available = True

    agree(
        Shop,
        dialect,
        """GENERATE 20,7 | ADVANCE 0 | SEIZE MILL | ADVANCE 12,5 | RELEASE MILL | TERMINATE 1
        | GENERATE 100,30 | FUNAVAIL MILL | ADVANCE 20,9 | FAVAIL MILL | TERMINATE""",
    )


@each_dialect
def test_pool_lets_small_requests_pass(agree, dialect):
    class Harbour(Arrivals):
        def setup(self):
            self.berths = self.pool("QUAY", 5)
            self.every(10, 6, lambda: self.ship(1))
            self.every(25, 9, lambda: self.ship(4))

        def ship(self, size):
            place = self.queue("BAY").join(size)
            yield self.berths.get(size)
            self.queue("BAY").depart(place, size)
            yield self.env.timeout(self.delay(17, 9))
            self.berths.put(size)
            self.terminate()

    ship = "QUEUE BAY,# | ENTER QUAY,# | DEPART BAY,# | ADVANCE 17,9 | LEAVE QUAY,# | TERMINATE 1"
    small, large = ship.replace("#", "1"), ship.replace("#", "4")
    agree(Harbour, dialect, f"QUAY: STORAGE 5 | GENERATE 10,6 | {small} | GENERATE 25,9 | {large}")


@each_dialect
@pytest.mark.parametrize("order", ["FIFO", "LIFO", "P1"])
def test_user_chain(agree, dialect, order):
    class Desk(Arrivals):
        def setup(self):
            self.shelf = self.chain("SHELF")
            self.stay = self.table("STAY", 10, 10, 20)
            self.every(10, 8, self.job)

        def job(self):
            arrived, size = self.env.now, self.queue("ALL").entries % 7 + 6
            self.queue("ALL").join()
            if not self.shelf.claim():
                yield self.shelf.link(key=size if order == "P1" else None, front=order == "LIFO")
            yield self.env.timeout(size)
            self.shelf.unlink(1)
            self.stay.record(self.env.now - arrived)
            self.terminate()

    operand = "1PH" if (dialect, order) == ("h", "P1") else order
    agree(
        Desk,
        dialect,
        f"""STAY: TABLE M1,10,10,20 | SIZE: VARIABLE QC$ALL@7+6 | GENERATE 10,8 | ASSIGN 1,V$SIZE
        | QUEUE ALL | LINK SHELF,{operand},GO | GO: ADVANCE P1 | UNLINK SHELF,GO,1 | TABULATE STAY
        | TERMINATE 1""",
    )


@pytest.mark.parametrize("meeting", ["ASSEMBLE", "GATHER"])
def test_family(agree, meeting):
    class Works(Arrivals):
        def setup(self):
            self.every(30, 8, self.order)

        def order(self):
            family = plain.Family(self)
            self.env.process(self.part(family))
            yield from self.part(family)

        def part(self, family):
            yield self.env.timeout(self.delay(20, 15))
            if (yield getattr(family, meeting.lower())("JOIN", 2)):
                with self.facility("PACK").request() as request:
                    yield request
                    yield self.env.timeout(self.delay(12, 5))
                self.terminate()

    agree(
        Works,
        "h",
        f"""GENERATE 30,8 | SPLIT 1,PART | PART: ADVANCE 20,15 | {meeting} 2 | SEIZE PACK
        | ADVANCE 12,5 | RELEASE PACK | TERMINATE 1""",
    )


@pytest.mark.parametrize("dialect", ["classic", "world"])
def test_timer_reset_clear_and_rmult(agree, dialect):
    class Shop(Arrivals):
        def begin(self):
            self.every(10.0, 5, self.job)
            self.end_after(1000)

        def job(self):
            with self.facility("MILL").request() as request:
                yield request
                yield self.env.timeout(self.delay(10, 4))
            self.savevalue("DONE").value += 1

        def commands(self, count=1):
            self.simulate(1)
            self.clear()
            self.rmult(77)
            self.simulate(1)
            self.reset()
            self.simulate(count)

    agree(
        Shop,
        dialect,
        """GENERATE 10,5 | SEIZE MILL | ADVANCE 10,4 | RELEASE MILL | SAVEVALUE DONE+,1 | TERMINATE
        | GENERATE 1000 | TERMINATE 1 | START 1 | CLEAR | RMULT 77 | START 1 | RESET | START 1""",
        count=2,
    )
