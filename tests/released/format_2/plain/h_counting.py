"""Translated from counting.gps (GPSS/H).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import Truncated, Value, byte, dialects, plain


class Counting(plain.Model):
    dialect = dialects.H
    deck = "counting.gps"
    runtime_format = 2

    def setup(self, crew: Truncated = 2.5, tiny: int = 3) -> None:
        self.i: Value = 0
        self.crew = self.storage("CREW", crew, number=1)
        self.tiny = self.savevalue("TINY", tiny, number=byte(1))
        self.rn1 = self.rn(1)
        self.env.process(self.job_arrivals())

    def job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(3, 7))
            # this holds up the next arrival
            while self.crew.count >= self.crew.capacity:
                yield self.crew.changed
            self.env.process(self.job())

    def job(self) -> plain.Process:
        with self.crew.request() as request:
            yield request
            yield self.env.timeout(self.around(self.rn1, self.i, 1, closed=True))
        self.tiny.value += 1
        self.terminate()

    def commands(self, count: int = 5) -> None:
        for self.i in self.counting(2, 6, 2):  # noqa: B020
            self.simulate(10, report=False)
            self.reset()
        self.simulate(count)


if __name__ == "__main__":
    Counting.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 3a441afeecef
