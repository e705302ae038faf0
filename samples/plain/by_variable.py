"""Exponential intervals from a logarithm. by_function.gps looks them up instead.
dialect: classic

Translated from by_variable.gps (classic GPSS).

Its figures are identical to the exact model in a check of 3 runs: as the deck runs,
with other seeds.
"""

import math

from simpy_gpss import Value, dialects, plain, whole


class ByVariable(plain.Model):
    dialect = dialects.CLASSIC
    deck = "by_variable.gps"
    runtime_format = 3

    def setup(self) -> None:
        self.gaps = self.table("GAPS", 50, 50, 12)
        self.rn1 = self.rn(1)
        self.last = self.savevalue("LAST")
        self.add_source(self.record_gaps_arrivals, self.record_gaps, label="GENERATE_1")

    def tarr(self) -> Value:
        return whole(-100 * math.log(1 - self.rn1.per_mille() / 1000))

    def gap(self) -> Value:  # the time since the last arrival
        return self.clock - self.last.value

    def record_gaps_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.tarr())
            self.arrive(self.record_gaps)

    def record_gaps(self) -> None:
        self.gaps.record(self.gap())
        self.last.value = self.clock
        self.terminate()

    def commands(self, count: int = 5000) -> None:
        self.simulate(count)


if __name__ == "__main__":
    ByVariable.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: fc77df417e50
