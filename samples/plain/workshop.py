"""A workshop with one lathe and little room to wait. Times are minutes.
dialect: world

Translated from workshop.gps (GPSS World).

Its figures are identical to the exact model in a check of 6 runs: as the deck runs,
with other seeds and with capacities cut. No run reached the blocks of lines 19 to 20.
"""

import simpy
from simpy_gpss import dialects, plain


class Workshop(plain.Model):
    dialect = dialects.WORLD
    deck = "workshop.gps"
    runtime_format = 3

    def setup(self, room: float = 4, fitters: int = 2) -> None:
        self.room = room  # places beside the lathe
        self.fitters: simpy.Resource = self.storage("FITTERS", fitters)
        self.stay = self.table("STAY", 20, 20, 8)
        self.rn1 = self.rn(1)
        self.line = self.queue("LINE")
        self.lathe: simpy.Resource = self.facility("LATHE")
        self.refused = self.savevalue("REFUSED")
        self.add_source(self.order_arrivals, self.order)

    def order_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(8, 16))  # orders arrive
            self.env.process(self.order())

    def order(self) -> plain.Process:
        arrived = self.clock
        if self.line.content >= self.room:  # is there room? If not:
            self.refused.value += 1
            return
        while True:
            with self.lathe.request() as request:
                with self.line.waiting():
                    yield request
                yield self.env.timeout(self.rn1.closed_uniform(5, 11))  # turning
            if not self.rn1.chance(0.1):  # one in ten is reworked
                break
        with self.fitters.request() as request:
            yield request
            yield self.env.timeout(self.rn1.closed_uniform(10, 20))  # fitting
        self.stay.record(self.clock - arrived)
        self.terminate()

    def commands(self, count: int = 500) -> None:
        self.simulate(count)


if __name__ == "__main__":
    Workshop.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 7dd70398d40a
