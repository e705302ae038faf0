"""Translated from waits_for_clock.gps (GPSS/H).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import dialects, plain, whole


class WaitsForClock(plain.Model):
    dialect = dialects.H
    deck = "waits_for_clock.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.rn1 = self.rn(1)
        self.savevalue_1 = self.savevalue(1)
        self.env.process(self.job_arrivals())
        self.env.process(self.job_2_arrivals())

    def job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(11, 29))
            self.env.process(self.job())

    def job(self) -> plain.Process:
        arrived = self.env.now
        yield self.env.timeout(self.rn1.uniform(1, 3))
        while self.env.now - arrived < 7:
            yield self.tick
        self.savevalue_1.value += whole(self.env.now - arrived)
        way = self.rn1.below(2)
        if way == 0:
            self.terminate()
            return
        self.terminate()

    def job_2_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(1, 5))
            self.env.process(self.job_2())

    def job_2(self) -> plain.Process:
        yield from ()  # a process, though it never waits

    def commands(self, count: int = 50) -> None:
        self.simulate(count)


if __name__ == "__main__":
    WaitsForClock.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 9cbefeebb0c2
