"""Translated from h_cells.gps (GPSS/H)."""

from simpy_gpss import (
    Block,
    Flow,
    Model,
    Transaction,
    Value,
    dialects,
    halfword,
    ratio,
    whole,
)


class HCells(Model):
    dialect = dialects.H
    deck = "h_cells.gps"
    runtime_format = 1

    def setup(self, pool: float = 2) -> None:
        self.go: Value = 0
        self.grid = self.matrix("GRID", 2, 2, number=halfword(1))
        self.ages = self.table("AGES", lambda: self.xact.age, 1, 2, 5, number=1)
        self.variable("HALF", self.half, number=1)
        self.pool = self.storage("POOL", pool, number=1)
        self.door = self.switch("DOOR", number=1)
        self.xh1 = self.savevalue("XH1", number=halfword(1))
        self.generate(self.generate_1, 5, 2, stalls=True, at=1)
        self.generate(self.generate_11, 12, limit=1, at=11)

    def half(self) -> Value:
        return whole(ratio(7, self.xh1.value))

    def generate_1(self, xact: Transaction) -> Flow:
        yield xact.enter(self.pool, at=2)
        yield xact.wait_until(lambda: self.each_pass(self.go == 1), at=3)
        xact.set_switch(self.door, at=4)
        xact.add(self.xh1, 1, at=5)
        xact.add_to_cell(self.grid, 1, 2, self.half(), at=6)
        yield xact.advance(6, 3, at=7)
        xact.leave(self.pool, at=8)
        xact.tabulate(self.ages, at=9)
        return xact.terminate(1, at=10)

    def generate_11(self, xact: Transaction) -> Flow:
        xact.passes(at=12)
        self.go = 1
        return xact.terminate(at=13)

    def commands(self, count: float = 20) -> None:
        self.simulate(count, snap=10)

    blocks = (
        Block(1, "GENERATE", 7),
        Block(2, "ENTER", 8, method=generate_1),
        Block(3, "TEST", 9),
        Block(4, "LOGIC", 10),
        Block(5, "SAVEVALUE", 11),
        Block(6, "MSAVEVALUE", 12),
        Block(7, "ADVANCE", 13),
        Block(8, "LEAVE", 14),
        Block(9, "TABULATE", 15),
        Block(10, "TERMINATE", 16),
        Block(11, "GENERATE", 17),
        Block(12, "BLET", 18, method=generate_11),
        Block(13, "TERMINATE", 19),
    )


if __name__ == "__main__":
    HCells.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 11ed87ff6fd4
