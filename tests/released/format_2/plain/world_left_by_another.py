"""Translated from left_by_another.gps (GPSS World).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import dialects, plain


class LeftByAnother(plain.Model):
    dialect = dialects.WORLD
    deck = "left_by_another.gps"
    runtime_format = 2

    def setup(self, shelf: int = 4) -> None:
        self.shelf = self.storage("SHELF", shelf)
        self.rn1 = self.rn(1)
        self.env.process(self.shelf_job_arrivals())
        self.env.process(self.shelf_job_2_arrivals())

    def shelf_job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(1, 9))
            self.env.process(self.shelf_job())

    def shelf_job(self) -> plain.Process:
        yield self.shelf.request()

    def shelf_job_2_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(1, 11))
            self.env.process(self.shelf_job_2())

    def shelf_job_2(self) -> plain.Process:
        while self.shelf.count == 0:
            yield self.shelf.changed
        plain.release(self.shelf)
        self.terminate()

    def commands(self, count: int = 300) -> None:
        self.simulate(count)


if __name__ == "__main__":
    LeftByAnother.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: d07c71e3fe40
