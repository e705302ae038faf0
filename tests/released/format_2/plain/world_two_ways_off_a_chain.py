"""Translated from two_ways_off_a_chain.gps (GPSS World).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import dialects, plain


class TwoWaysOffAChain(plain.Model):
    dialect = dialects.WORLD
    deck = "two_ways_off_a_chain.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.rn1 = self.rn(1)
        self.savevalue_1 = self.savevalue(1)
        self.savevalue_2 = self.savevalue(2)
        self.bench = self.chain("BENCH")
        self.env.process(self.bench_job_arrivals())
        self.env.process(self.bench_job_2_arrivals())
        self.env.process(self.bench_job_3_arrivals())

    def bench_job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(5, 13))
            self.env.process(self.bench_job())

    def bench_job(self) -> plain.Process:
        arrived = self.env.now
        way = yield self.bench.link()
        if way == "LEFT":
            self.savevalue_1.value += self.env.now - arrived
            self.terminate()
            return
        self.savevalue_2.value += self.env.now - arrived
        self.terminate()

    def bench_job_2_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(13, 25))
            self.env.process(self.bench_job_2())

    def bench_job_2(self) -> plain.Process:
        yield from ()  # a process, though it never waits
        self.bench.unlink(1, way="LEFT")

    def bench_job_3_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(15, 27))
            self.env.process(self.bench_job_3())

    def bench_job_3(self) -> plain.Process:
        yield from ()  # a process, though it never waits
        self.bench.unlink(1, way="RIGHT")

    def commands(self, count: int = 60) -> None:
        self.simulate(count)


if __name__ == "__main__":
    TwoWaysOffAChain.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 9b4590973f1f
