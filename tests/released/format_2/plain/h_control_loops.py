"""Translated from control_loops.gps (GPSS/H).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import (
    Value,
    WholeMatrixValues,
    dialects,
    load_matrix,
    number,
    plain,
    strings,
    whole,
)


class ControlLoops(plain.Model):
    dialect = dialects.H
    deck = "control_loops.gps"
    runtime_format = 2

    def setup(
        self,
        grid: WholeMatrixValues = (
            (4, 0),
            (0, 5),
        ),
        kept: int = 3,
        door: int = 1,
        **cells: Value,
    ) -> None:
        self.i: Value = 0
        self.seen = self.array(3, 0)
        self.sum: Value = 0.0
        self.word: Value = ""
        self.grid = self.matrix("GRID", 2, 2, number=1)
        load_matrix(self.grid, "grid", grid, cells)
        self.kept = self.savevalue("KEPT", kept, number=1)
        self.door = self.switch("DOOR", door, number=1)
        self.rmult(11, 22)
        self.rn2 = self.rn(2)
        self.rn1 = self.rn(1)
        self.sum_savevalue = self.savevalue("SUM", number=2)

    def begin(self) -> None:  # after each clear() too
        self.env.process(self.job_arrivals())

    def job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn2.rvexpo(5))
            self.env.process(self.job())

    def job(self) -> plain.Process:
        yield self.env.timeout(self.around(self.rn1, self.i + 2, self.i, closed=True))
        self.seen[self.i] = whole(self.env.now)
        self.kept.value += 1
        self.sum_savevalue.value = whole(self.seen[1] + self.sum)
        self.terminate()

    def commands(self, count: int = 5) -> Value:
        self.i = 1
        while self.repeat(self.i <= 3):
            self.clear(self.kept)
            self.simulate(20, snap=10)
            if self.i == 1:
                self.word = strings.left("first", 3)
            elif self.i == 2 and number(self.word) == number("fir"):
                self.sum = self.sum + 2.5
            self.i = self.i + (1)
        while True:
            # AGAIN
            self.i = self.i - 1
            if self.i <= 1:
                break
            self.repeat()
        self.simulate(count)
        return None


if __name__ == "__main__":
    ControlLoops.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: a7ab8e84e364
