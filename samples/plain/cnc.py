"""A CNC machine that cannot keep up with its blanks. Times are minutes.

Translated from cnc.gps (classic GPSS).

Its figures are identical to the exact model in a check of 3 runs: as the deck runs,
with other seeds.
"""

import simpy
from simpy_gpss import dialects, plain


class Cnc(plain.Model):
    dialect = dialects.CLASSIC
    deck = "cnc.gps"
    runtime_format = 3

    def setup(self) -> None:
        # two kinds of blank
        self.work_function = self.discrete("WORK", self.rn(1), [(0.65, 50), (1, 30)])
        self.rn1 = self.rn(1)
        self.cnc: simpy.Resource = self.facility("CNC")
        self.add_source(self.blanks_arrivals, self.blanks, label="GENERATE_1")

    def blanks_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.between(31, 35))  # blanks arrive
            self.env.process(self.blanks())

    def blanks(self) -> plain.Process:
        with self.cnc.request() as request:
            yield request
            yield self.env.timeout(self.work_function())  # machining
        self.terminate()

    def commands(self, count: int = 500) -> None:
        self.simulate(count)  # one batch


if __name__ == "__main__":
    Cnc.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: ed2d5f2e2bac
