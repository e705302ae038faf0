"""Translated from computed_entities.gps (classic GPSS).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

import simpy
from simpy_gpss import Value, dialects, plain, whole


class ComputedEntities(plain.Model):
    dialect = dialects.CLASSIC
    deck = "computed_entities.gps"
    runtime_format = 2

    def setup(self, s1: int = 2, s2: int = 3) -> None:
        self.storage_1: simpy.Resource = self.storage(1, s1)
        self.storage_2: simpy.Resource = self.storage(2, s2)
        self.table_1 = self.table(1, 5, 5, 4)
        self.table_2 = self.table(2, 5, 10, 4)
        self.matrix_1 = self.matrix(1, 2, 2)
        self.matrix_2 = self.matrix(2, 2, 2)
        self.function_1 = self.discrete(1, self.rn(2), [(0.5, 3), (1, 8)])
        self.function_2 = self.continuous(2, self.rn(2), [(0, 2), (1, 12)])
        self.variable(1, self.variable_1)
        self.variable(2, self.variable_2)
        self.pick = self.discrete("PICK", self.rn(1), [(0.4, 1), (1, 2)])
        self.pause = self.listed("PAUSE", None, [(1, 4), (2, 6)])
        self.rn1 = self.rn(1)
        self.queue_1 = self.queue(1)
        self.queue_2 = self.queue(2)
        self.savevalue_5 = self.savevalue(5)
        self.savevalue_6 = self.savevalue(6)
        self.chain_1 = self.chain(1)
        self.chain_2 = self.chain(2)
        self.env.process(self.job_arrivals())
        self.env.process(self.job_2_arrivals())

    def variable_1(self) -> Value:
        return self.queue_1.content + 2

    def variable_2(self) -> Value:
        return self.queue_2.content + 3

    def job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.between(2, 10))
            self.env.process(self.job())

    def job(self) -> plain.Process:
        arrived = self.env.now
        p1 = self.pick()
        queue_place = self.queue(p1).join()
        with self.facility(p1).request() as request:
            yield request
            self.queue(p1).depart(queue_place)
            yield self.env.timeout(whole(self.fn(p1)))
        with self.storage(p1).request() as request:
            yield request
            yield self.env.timeout(self.v(p1))
            yield self.env.timeout(self.pause(p1))
        self.table(p1).record(self.env.now - arrived)
        self.savevalue(p1).value += 1
        self.matrix(p1)[1, 2] += 1
        self.switch(p1).value = not self.switch(p1).value
        p2: float = min(range(1, 3), key=lambda n: self.queue(n).content)
        self.savevalue_5.value += p2
        p2 = sum(self.storage(n).count > 0 for n in range(1, 3))
        self.savevalue_6.value += p2
        yield self.chain(p1).link(front=True)
        self.terminate()

    def job_2_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.between(11, 19))
            self.env.process(self.job_2())

    def job_2(self) -> plain.Process:
        yield from ()  # a process, though it never waits
        self.chain_1.unlink()
        self.chain_2.unlink(2, back=True)

    def commands(self, count: int = 100) -> None:
        self.simulate(count)


if __name__ == "__main__":
    ComputedEntities.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 4d1b863391d1
