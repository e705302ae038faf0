"""Translated from edited.gps (GPSS World).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

import simpy
from simpy_gpss import dialects, plain


class Edited(plain.Model):
    dialect = dialects.WORLD
    deck = "edited.gps"
    runtime_format = 2

    def setup(self, service: float = 7) -> None:
        self.service, self.seen = service, self.savevalue("SEEN")
        self.env.process(self.audit())
        self.rn1 = self.rn(1)
        self.line = self.queue("LINE")
        self.desk: simpy.Resource = self.facility("DESK")
        self.served = self.savevalue("SERVED")
        self.sums = self.savevalue("SUMS")
        self.env.process(self.job_arrivals())
        self.end_after(480, self.at_the_end)

    def job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(4, 16))
            self.env.process(self.job())

    def job(self) -> plain.Process:
        place = self.line.join()
        with self.desk.request() as request:
            yield request
            self.line.depart(place)
            yield self.env.timeout(self.rn1.uniform(self.service - 5, self.service + 5))
        self.served.value += 1

    def at_the_end(self) -> None:
        self.sums.value += 1

    def audit(self):
        """The owner's own process, with its own random numbers."""
        while True:
            yield self.env.timeout(self.rng("audit").uniform(20, 40))
            self.seen.value += self.line.content

    def commands(self, count: int = 1) -> None:
        self.simulate(count)


if __name__ == "__main__":
    Edited.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: bfe5024f14ad
