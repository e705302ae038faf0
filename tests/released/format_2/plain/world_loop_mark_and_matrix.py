"""Translated from loop_mark_and_matrix.gps (GPSS World).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import MatrixValues, Value, dialects, load_matrix, plain


class LoopMarkAndMatrix(plain.Model):
    dialect = dialects.WORLD
    deck = "loop_mark_and_matrix.gps"
    runtime_format = 2

    def setup(
        self,
        grid: MatrixValues = (
            (0, 0),
            (100, 0),
        ),
        **cells: Value,
    ) -> None:
        self.grid = self.matrix("GRID", 2, 2)
        load_matrix(self.grid, "grid", grid, cells)
        self.took = self.savevalue("TOOK")
        self.sum = self.savevalue("SUM")
        self.env.process(self.job_arrivals())

    def job_arrivals(self) -> plain.Process:
        yield self.env.timeout(1)
        self.env.process(self.job())

    def job(self) -> plain.Process:
        turns: float = 3
        began = self.env.now
        for turns in plain.countdown(turns):  # noqa: B020
            yield self.env.timeout(2)
            self.grid[2, 1] += turns
        self.took.value = self.env.now - began
        self.sum.value = self.grid[2, 1]
        self.terminate()

    def commands(self, count: int = 1) -> None:
        self.simulate(count)


if __name__ == "__main__":
    LoopMarkAndMatrix.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: dea9fe7d32df
