"""Translated from loop_that_reads_its_count.gps (GPSS/H).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import dialects, plain


class LoopThatReadsItsCount(plain.Model):
    dialect = dialects.H
    deck = "loop_that_reads_its_count.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.rn1 = self.rn(1)
        self.rn2 = self.rn(2)
        self.sum = self.savevalue("SUM", number=1)
        self.env.process(self.job_arrivals())

    def job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(3, 15))
            self.env.process(self.job())

    def job(self) -> plain.Process:
        yield from ()  # a process, though it never waits
        for p1 in plain.countdown(self.rn2.per_mille() % 4):
            self.sum.value += p1
        self.terminate()

    def commands(self, count: int = 300) -> None:
        self.simulate(count)


if __name__ == "__main__":
    LoopThatReadsItsCount.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 6fb4ad21d778
