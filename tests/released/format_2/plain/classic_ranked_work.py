"""Translated from ranked_work.gps (classic GPSS).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import dialects, plain


class RankedWork(plain.Model):
    dialect = dialects.CLASSIC
    deck = "ranked_work.gps"
    runtime_format = 2

    def setup(self, crew: int = 3) -> None:
        self.crew = self.pool("CREW", crew)
        self.rn1 = self.rn(1)
        self.desk = self.facility("DESK")
        self.lathe = self.facility("LATHE")
        self.savevalue_1 = self.savevalue(1)
        self.bench = self.chain("BENCH")
        self.savevalue_2 = self.savevalue(2)
        self.env.process(self.desk_job_arrivals())
        self.env.process(self.desk_job_2_arrivals())
        self.env.process(self.lathe_job_arrivals())
        self.env.process(self.bench_job_arrivals())
        self.end_after(701, self.at_the_end, count=2, priority=4, limit=2)

    def desk_job_arrivals(self) -> plain.Process:
        while True:
            yield self.timeout(self.rn1.between(11, 29), priority=1)
            self.env.process(self.desk_job())

    def desk_job(self) -> plain.Process:
        with self.desk.request(priority=-1) as request:
            yield request
            yield from self.work(self.rn1.between(4, 14), priority=1)
        self.start_behind(self.out(), priority=1)
        yield self.crew.get(2, priority=-1)
        yield self.timeout(self.rn1.between(3, 13), priority=1)
        self.crew.put(2)
        yield from self.out()

    def out(self) -> plain.Process:
        yield from ()  # a process, though it never waits
        self.terminate()

    def desk_job_2_arrivals(self) -> plain.Process:
        while True:
            yield self.timeout(self.rn1.between(30, 70), priority=3)
            self.env.process(self.desk_job_2())

    def desk_job_2(self) -> plain.Process:
        with self.desk.request(priority=-3, preempt=True) as request:
            yield request
            yield self.timeout(self.rn1.between(2, 8), priority=3)
        with self.lathe.request(priority=-3, preempt=True, remove=True) as request:
            yield request
            yield self.timeout(self.rn1.between(2, 8), priority=3)

    def lathe_job_arrivals(self) -> plain.Process:
        while True:
            yield self.timeout(self.rn1.between(11, 29), priority=1)
            self.env.process(self.lathe_job())

    def lathe_job(self) -> plain.Process:
        p1: float = 3
        lathe_request = self.lathe.request(priority=-1)
        yield lathe_request
        left = yield from self.try_work(self.rn1.between(7, 17), priority=1)
        if left is None:
            self.lathe.release(lathe_request)
            yield self.bench.link(key=p1, priority=1)
            yield from self.out()
            return
        p1 = left
        self.savevalue_1.value += p1

    def bench_job_arrivals(self) -> plain.Process:
        while True:
            yield self.timeout(self.rn1.between(51, 69), priority=2)
            self.env.process(self.bench_job())

    def bench_job(self) -> plain.Process:
        yield from ()  # a process, though it never waits
        self.bench.unlink(1)

    def at_the_end(self) -> None:
        self.savevalue_2.value += 1

    def commands(self, count: int = 200) -> None:
        self.simulate(count)


if __name__ == "__main__":
    RankedWork.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 1807c3b89310
