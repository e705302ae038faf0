"""Translated from waits_for_ever.gps (GPSS World).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import dialects, plain


class WaitsForEver(plain.Model):
    dialect = dialects.WORLD
    deck = "waits_for_ever.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.env.process(self.job_arrivals())

    def job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(10)
            self.env.process(self.job())

    def job(self) -> plain.Process:
        if not True:
            raise RuntimeError("the deck has no block to go to from here")
        while not True:
            yield self.env.event()
        self.terminate()

    def commands(self, count: int = 3) -> None:
        self.simulate(count)


if __name__ == "__main__":
    WaitsForEver.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: b972c08f2e34
