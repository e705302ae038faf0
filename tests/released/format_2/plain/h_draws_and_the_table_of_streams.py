"""Translated from draws_and_the_table_of_streams.gps (GPSS/H).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import dialects, floating, plain


class DrawsAndTheTableOfStreams(plain.Model):
    dialect = dialects.H
    deck = "draws_and_the_table_of_streams.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.rmult(None, 100000, -100000)
        self.rn1 = self.rn(1)
        self.rn2 = self.rn(2)
        self.xl1 = self.savevalue("XL1", number=floating(1))
        self.rn3 = self.rn(3)
        self.xl2 = self.savevalue("XL2", number=floating(2))
        self.savevalue_1 = self.savevalue(1)
        self.xl3 = self.savevalue("XL3", number=floating(3))
        self.env.process(self.job_arrivals())

    def job_arrivals(self) -> plain.Process:
        for _ in range(2):
            yield self.env.timeout(self.rn1.uniform(5, 15))
            self.env.process(self.job())

    def job(self) -> plain.Process:
        yield from ()  # a process, though it never waits
        self.xl1.value = self.rn2.fraction()
        self.xl2.value = self.rn3.fraction()
        self.savevalue_1.value = self.rn2.per_mille()
        self.xl3.value = self.rn2.rvexpo(10)
        self.terminate()

    def commands(self, count: int = 1) -> None:
        self.simulate(count)


if __name__ == "__main__":
    DrawsAndTheTableOfStreams.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 4214ead3bc68
