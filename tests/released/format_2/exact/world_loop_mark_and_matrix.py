"""Translated from loop_mark_and_matrix.gps (GPSS World)."""

from simpy_gpss import (
    Block,
    Flow,
    MatrixValues,
    Model,
    Transaction,
    Value,
    dialects,
    load_matrix,
)


class LoopMarkAndMatrix(Model):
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
        self.generate(self.to_again, 1, limit=1, at=1)

    def to_again(self, xact: Transaction) -> Flow:
        xact.assign("TURNS", 3, at=2)
        xact.mark("BEGAN", at=3)
        while True:
            yield xact.advance(2, at=4)  # AGAIN
            yield xact.add_to_cell(self.grid, 2, 1, xact.p["TURNS"], at=5)
            if not xact.loop("TURNS", at=6):
                break
        yield xact.save(self.took, xact.since(xact.p["BEGAN"]), at=7)
        yield xact.save(self.sum, self.grid[2, 1], at=8)
        return xact.terminate(1, at=9)

    def commands(self, count: int = 1) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 3),
        Block(2, "ASSIGN", 4, method=to_again),
        Block(3, "MARK", 5),
        Block(4, "ADVANCE", 6, "AGAIN"),
        Block(5, "MSAVEVALUE", 7),
        Block(6, "LOOP", 8),
        Block(7, "SAVEVALUE", 9),
        Block(8, "SAVEVALUE", 10),
        Block(9, "TERMINATE", 11),
    )


if __name__ == "__main__":
    LoopMarkAndMatrix.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: e6e47a061453
