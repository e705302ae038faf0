"""Translated from computed_transfer.gps (GPSS World).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import dialects, plain, probability


class ComputedTransfer(plain.Model):
    dialect = dialects.WORLD
    deck = "computed_transfer.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.rn1 = self.rn(1)
        self.way = self.savevalue("WAY")
        self.env.process(self.job_arrivals())

    def job_arrivals(self) -> plain.Process:
        yield self.env.timeout(1)
        self.env.process(self.job())

    def job(self) -> plain.Process:
        yield from ()  # a process, though it never waits
        p1 = 1000
        if self.rn1.chance(probability(p1)):
            self.way.value = 3
            self.terminate()
            return
        self.way.value = 1
        self.terminate()

    def commands(self, count: int = 1) -> None:
        self.simulate(count)

    # Nothing can reach these lines of the deck: 7, 8.


if __name__ == "__main__":
    ComputedTransfer.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 21113b2169ac
