"""Translated from chain.gps (GPSS World).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

import simpy
from simpy_gpss import dialects, plain


class ChainDeck(plain.Model):
    dialect = dialects.WORLD
    deck = "chain.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.rn1 = self.rn(1)
        self.rn2 = self.rn(2)
        self.desk: simpy.Resource = self.facility("DESK")
        self.pile = self.chain("PILE")
        self.env.process(self.job_arrivals())

    def job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(1, 13))
            self.env.process(self.job())

    def job(self) -> plain.Process:
        work = self.rn2.per_mille() / 100 + 1
        if not self.pile.claim():
            yield self.pile.link(key=work)
        with self.desk.request() as request:
            yield request
            yield self.env.timeout(work)
        self.pile.unlink(1)
        self.terminate()

    def commands(self, count: int = 300) -> None:
        self.simulate(count)


if __name__ == "__main__":
    ChainDeck.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 8acbe84ea9e7
