"""A bank with one line for all its tellers. Times are minutes.
dialect: world

Translated from bank.gps (GPSS World).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

import simpy
from simpy_gpss import dialects, plain


class Bank(plain.Model):
    dialect = dialects.WORLD
    deck = "bank.gps"
    runtime_format = 2

    def setup(self, tellers: int = 4) -> None:
        self.tellers: simpy.Resource = self.storage("TELLERS", tellers)
        self.rn1 = self.rn(1)
        self.line = self.queue("LINE")
        self.rn2 = self.rn(2)
        self.env.process(self.customer_arrivals())

    def customer_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.exponential(0, 1))  # one customer a minute
            self.env.process(self.customer())

    def customer(self) -> plain.Process:
        place = self.line.join()
        with self.tellers.request() as request:
            yield request
            self.line.depart(place)
            # served, from a stream of its own
            yield self.env.timeout(self.rn2.exponential(0, 3))
        self.terminate()

    def commands(self, count: int = 2000) -> None:
        self.simulate(count)


if __name__ == "__main__":
    Bank.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: a83555e2d029
