"""Translated from commands.gps (GPSS World).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import Value, dialects, plain


class Commands(plain.Model):
    dialect = dialects.WORLD
    deck = "commands.gps"
    runtime_format = 2

    def setup(self, rate: float = 4, grid: float = 3, door: int = 1) -> None:
        self.rate = self.equ("RATE", rate)
        self.grid = self.matrix("GRID", 2, 2)
        self.grid.fill(grid)
        self.door = self.switch("DOOR", door)
        self.variable("LOAD", self.load)
        self.rmult(None, 22)
        self.rn1 = self.rn(1)
        self.line = self.queue("LINE")
        self.sum = self.savevalue("SUM")
        self.draws = self.savevalue("DRAWS")

    def begin(self) -> None:  # after each clear() too
        self.env.process(self.job_arrivals())

    def load(self) -> Value:
        return self.line.content + 1

    def load_variable(self) -> Value:
        return self.line.content + 2

    def job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.exponential(0, self.rate))
            self.env.process(self.job())

    def job(self) -> plain.Process:
        place = self.line.join()
        yield self.env.timeout(self.around(self.rn1, self.rate, 2, closed=True))
        self.line.depart(place)
        self.sum.value += self.v("LOAD")
        p1 = 2
        self.draws.value += self.rn(p1).uniform(0, 1)
        self.terminate()

    def commands(self, count: int = 5) -> None:
        self.simulate(30)
        self.show(self.sum.value)
        self.report()
        self.variable("LOAD", self.load_variable)
        self.clear(keep_values=True)
        self.simulate(30)
        self.halt()
        self.simulate(count)


if __name__ == "__main__":
    Commands.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: c85240c27f8c
