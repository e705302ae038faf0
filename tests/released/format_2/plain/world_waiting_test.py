"""Translated from waiting_test.gps (GPSS World).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import dialects, plain


class WaitingTest(plain.Model):
    dialect = dialects.WORLD
    deck = "waiting_test.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.rn1 = self.rn(1)
        self.stock = self.savevalue("STOCK")
        self.line = self.queue("LINE")
        self.env.process(self.job_arrivals())
        self.env.process(self.line_job_arrivals())

    def job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(1, 9))
            self.env.process(self.job())

    def job(self) -> plain.Process:
        yield from ()  # a process, though it never waits
        self.stock.value += 1

    def line_job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(1, 11))
            self.env.process(self.line_job())

    def line_job(self) -> plain.Process:
        place = self.line.join()
        while self.stock.value <= 0:
            yield self.stock.changed
        self.stock.value -= 1
        self.line.depart(place)
        self.terminate()

    def commands(self, count: int = 300) -> None:
        self.simulate(count)


if __name__ == "__main__":
    WaitingTest.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: bd135af58182
