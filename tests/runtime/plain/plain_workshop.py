"""A workshop with one lathe and little room to wait. Times are minutes."""

import simpy

from simpy_gpss import dialects, plain


class Workshop(plain.Model):
    dialect = dialects.WORLD

    def setup(self, room: int = 4, fitters: int = 2) -> None:
        self.room = room  # places beside the lathe
        self.lathe: simpy.Resource = self.facility("LATHE")
        self.fitters: simpy.Resource = self.storage("FITTERS", fitters)
        self.line = self.queue("LINE")
        self.stay = self.table("STAY", 20, 20, 8)
        self.refused = self.savevalue("REFUSED")
        self.rn1 = self.rn(1)
        self.add_source(self.orders, self.order)

    def orders(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(8, 16))  # orders arrive
            self.env.process(self.order())

    def order(self) -> plain.Process:
        arrived = self.env.now
        if self.line.content >= self.room:  # is there room?
            self.refused.value += 1
            return
        while True:
            place = self.line.join()
            with self.lathe.request() as request:
                yield request
                self.line.depart(place)
                yield self.env.timeout(self.rn1.uniform(5, 11))  # turning
            if not self.rn1.chance(0.1):  # one in ten is reworked
                break
        with self.fitters.request() as request:
            yield request
            yield self.env.timeout(self.rn1.uniform(10, 20))  # fitting
        self.stay.record(self.env.now - arrived)
        self.terminate()

    def commands(self, count: int = 500) -> None:
        self.simulate(count)


if __name__ == "__main__":
    Workshop.main()
