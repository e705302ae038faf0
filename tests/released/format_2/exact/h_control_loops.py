"""Translated from control_loops.gps (GPSS/H)."""

from simpy_gpss import (
    Block,
    Flow,
    Model,
    Transaction,
    Value,
    WholeMatrixValues,
    dialects,
    load_matrix,
    number,
    strings,
    whole,
)


class ControlLoops(Model):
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
        self.sum_savevalue = self.savevalue("SUM", number=2)
        self.rn2 = self.rn(2)
        self.generate(self.generate_1, lambda: self.rn2.rvexpo(5), at=1)

    def generate_1(self, xact: Transaction) -> Flow:
        yield xact.advance(self.i + 2, self.i, at=2)
        xact.passes(at=3)
        self.seen[self.i] = whole(self.clock)
        yield xact.add(self.kept, 1, at=4)
        yield xact.save(self.sum_savevalue, whole(self.seen[1] + self.sum), at=5)
        return xact.terminate(1, at=6)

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

    blocks = (
        Block(1, "GENERATE", 8),
        Block(2, "ADVANCE", 9, method=generate_1),
        Block(3, "BLET", 10),
        Block(4, "SAVEVALUE", 11),
        Block(5, "SAVEVALUE", 12),
        Block(6, "TERMINATE", 13),
    )


if __name__ == "__main__":
    ControlLoops.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 1d057f58c3d8
