"""Translated from like_copies.gps (GPSS World).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

import simpy
from simpy_gpss import dialects, plain


class LikeCopies(plain.Model):
    dialect = dialects.WORLD
    deck = "like_copies.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.rn1 = self.rn(1)
        self.line = self.queue("LINE")
        self.desk: simpy.Resource = self.facility("DESK")
        self.env.process(self.job_arrivals())

    def job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(24, 36))
            self.env.process(self.job())

    def job(self) -> plain.Process:
        parts = [self.env.process(self.at_line()) for _ in range(4)]
        yield self.env.all_of(parts)
        self.terminate()

    def at_line(self) -> plain.Process:
        place = self.line.join()
        with self.desk.request() as request:
            yield request
            self.line.depart(place)
            yield self.env.timeout(self.rn1.uniform(1, 11))

    def commands(self, count: int = 300) -> None:
        self.simulate(count)


if __name__ == "__main__":
    LikeCopies.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: a1a9009da071
