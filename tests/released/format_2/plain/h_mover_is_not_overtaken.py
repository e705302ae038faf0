"""Translated from mover_is_not_overtaken.gps (GPSS/H).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import dialects, plain


class MoverIsNotOvertaken(plain.Model):
    dialect = dialects.H
    deck = "mover_is_not_overtaken.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.door = self.switch("DOOR", number=1)
        self.log = self.savevalue("LOG", number=1)
        self.env.process(self.job_arrivals())
        self.end_after(2, self.at_the_end, limit=1)

    def job_arrivals(self) -> plain.Process:
        yield self.timeout(1, priority=5)
        self.env.process(self.job())

    def job(self) -> plain.Process:
        while not self.door.value:
            yield self.door.changed
            yield self.timeout(0, priority=5)  # higher priorities look first
        self.log.value = self.log.value * 10 + 2
        self.terminate()

    def at_the_end(self) -> None:
        self.door.value = True
        self.log.value = self.log.value * 10 + 1

    def commands(self, count: int = 2) -> None:
        self.simulate(count)


if __name__ == "__main__":
    MoverIsNotOvertaken.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: fbd4171b9ea7
