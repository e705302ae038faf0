"""Exponential intervals from a logarithm. by_function.gps looks them up instead.
dialect: classic

Translated from by_variable.gps (classic GPSS).
"""

import math

from simpy_gpss import Block, Flow, Model, Transaction, Value, dialects, whole


class ByVariable(Model):
    dialect = dialects.CLASSIC
    deck = "by_variable.gps"
    runtime_format = 3

    def setup(self) -> None:
        self.variable("TARR", self.tarr)
        self.variable("GAP", self.gap)
        self.gaps = self.table("GAPS", self.gap, 50, 50, 12)
        self.last = self.savevalue("LAST")
        self.rn1 = self.rn(1)
        self.generate(self.generate_1, self.tarr, at=1)

    def tarr(self) -> Value:
        return whole(-100 * math.log(1 - self.rn1.per_mille() / 1000))

    def gap(self) -> Value:  # the time since the last arrival
        return self.clock - self.last.value

    def generate_1(self, xact: Transaction) -> Flow:
        yield xact.tabulate(self.gaps, at=2)
        yield xact.save(self.last, self.clock, at=3)
        return xact.terminate(1, at=4)

    def commands(self, count: int = 5000) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 6),
        Block(2, "TABULATE", 7, method=generate_1),
        Block(3, "SAVEVALUE", 8),
        Block(4, "TERMINATE", 9),
    )


if __name__ == "__main__":
    ByVariable.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 70f9a3779f17
