"""Translated from a_wait_goes_on_over_a_reset.gps (GPSS World).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import dialects, plain


class AWaitGoesOnOverAReset(plain.Model):
    dialect = dialects.WORLD
    deck = "a_wait_goes_on_over_a_reset.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.switch_1 = self.switch(1)
        self.env.process(self.job_arrivals())
        self.end_after(100)

    def job_arrivals(self) -> plain.Process:
        yield self.env.timeout(10)
        self.env.process(self.job())

    def job(self) -> plain.Process:
        yield self.env.timeout(5)
        while not self.switch_1.value:
            yield self.switch_1.changed

    def commands(self, count: int = 1) -> None:
        self.simulate(1)
        self.reset()
        self.simulate(count)


if __name__ == "__main__":
    AWaitGoesOnOverAReset.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 8614b2690db2
