"""Where World's chains and the scan part. Run it as world, and as h.
dialect: h
A regular gives the desk back and asks for it again at once.

Translated from schedulers.gps (GPSS/H).

Its figures are identical to the exact model in a check of 3 runs: as the deck runs,
with other seeds.
"""

import simpy
from simpy_gpss import dialects, plain, whole


class Schedulers(plain.Model):
    dialect = dialects.H
    deck = "schedulers.gps"
    runtime_format = 3

    def setup(self) -> None:
        self.desk: simpy.Resource = self.facility("DESK", number=1)
        self.served = self.savevalue("SERVED", number=1)
        self.populate(self.desk_job, at=1, label="GENERATE_1")
        self.add_source(self.visitors_arrivals, self.visitors, label="GENERATE_9")

    def desk_job(self) -> plain.Process:
        with self.desk.request() as request:
            yield request
            yield self.env.timeout(5)
        with self.desk.request() as request:  # in a scan the regular gets it back
            yield request
            yield self.env.timeout(5)

    # Visitors come every two minutes. In a scan, one who waits holds up the next.
    def visitors_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(2)
            self.env.process(self.visitors())
            yield self.admission()  # no other arrives until this one is let in

    def visitors(self) -> plain.Process:
        with self.desk.request() as request:
            yield request
            self.served.value = whole(self.clock)
        self.terminate()

    def commands(self, count: int = 1) -> None:
        self.simulate(count)


if __name__ == "__main__":
    Schedulers.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 95968350e598
