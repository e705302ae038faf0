"""A bank with one line for all its tellers. Times are minutes.
dialect: world

Translated from bank.gps (GPSS World).

Its figures are identical to the exact model in a check of 6 runs: as the deck runs,
with other seeds and with capacities cut.
"""

import simpy
from simpy_gpss import dialects, plain


class Bank(plain.Model):
    dialect = dialects.WORLD
    deck = "bank.gps"
    runtime_format = 3

    def setup(self, tellers: int = 4) -> None:
        self.tellers: simpy.Resource = self.storage("TELLERS", tellers)
        self.rn1 = self.rn(1)
        self.rn2 = self.rn(2)
        self.line = self.queue("LINE")
        self.add_source(self.customer_arrivals, self.customer)

    def customer_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.exponential(0, 1))  # one customer a minute
            self.env.process(self.customer())

    def customer(self) -> plain.Process:
        with self.tellers.request() as request:
            with self.line.waiting():
                yield request
            # served, from a stream of its own
            yield self.env.timeout(self.rn2.exponential(0, 3))
        self.terminate()

    def commands(self, count: int = 2000) -> None:
        self.simulate(count)


if __name__ == "__main__":
    Bank.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: f1c4cd5c93c5
