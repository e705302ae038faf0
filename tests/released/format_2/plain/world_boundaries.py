"""Boundaries belong to the lower class; FN multiplies; nothing truncates.

Translated from boundaries.gps (GPSS World).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

import math

from simpy_gpss import Value, dialects, plain


class Boundaries(plain.Model):
    dialect = dialects.WORLD
    deck = "boundaries.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.stair = self.discrete("STAIR", None, [(2, 10), (4, 20)])
        self.ramp = self.continuous("RAMP", None, [(0, 0), (8, 10)])
        self.hist = self.table("HIST", 0, 5, 4)
        self.savevalue_1 = self.savevalue(1)
        self.savevalue_2 = self.savevalue(2)
        self.savevalue_3 = self.savevalue(3)
        self.savevalue_4 = self.savevalue(4)
        self.savevalue_5 = self.savevalue(5)
        self.env.process(self.job_arrivals())

    def half(self) -> Value:
        return 7 / 2

    def job_arrivals(self) -> plain.Process:
        yield self.env.timeout(1)
        self.env.process(self.job())

    def job(self) -> plain.Process:
        arrived = self.env.now
        p1: float = 2
        self.savevalue_1.value = self.stair(p1)
        yield self.env.timeout(2 * self.ramp(p1))
        self.hist.record(self.env.now - arrived)
        p1 = 9
        self.savevalue_2.value = self.stair(p1)
        self.savevalue_3.value = self.ramp(p1)
        self.savevalue_4.value = self.half()
        self.savevalue_5.value = math.sqrt(9)
        self.terminate()

    def commands(self, count: int = 1) -> None:
        self.simulate(count)


if __name__ == "__main__":
    Boundaries.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 3bc07b9365d9
