"""Exponential intervals from a logarithm. by_function.gps looks them up instead.
dialect: classic

Translated from by_variable.gps (classic GPSS).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

import math

from simpy_gpss import Value, dialects, plain, whole


class ByVariable(plain.Model):
    dialect = dialects.CLASSIC
    deck = "by_variable.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.gaps = self.table("GAPS", 50, 50, 12)
        self.rn1 = self.rn(1)
        self.last = self.savevalue("LAST")
        self.env.process(self.job_arrivals())

    def tarr(self) -> Value:
        return whole(-100 * math.log(1 - self.rn1.per_mille() / 1000))

    def gap(self) -> Value:  # the time since the last arrival
        return self.env.now - self.last.value

    def job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.tarr())
            self.env.process(self.job())

    def job(self) -> plain.Process:
        yield from ()  # a process, though it never waits
        self.gaps.record(self.gap())
        self.last.value = self.env.now
        self.terminate()

    def commands(self, count: int = 5000) -> None:
        self.simulate(count)


if __name__ == "__main__":
    ByVariable.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: caf213ce15ab
