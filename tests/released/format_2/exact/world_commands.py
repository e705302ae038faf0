"""Translated from commands.gps (GPSS World)."""

from simpy_gpss import Block, Flow, Model, Transaction, Value, dialects


class Commands(Model):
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
        self.line = self.queue("LINE")
        self.sum = self.savevalue("SUM")
        self.draws = self.savevalue("DRAWS")
        self.rn1 = self.rn(1)
        self.generate(self.to_line, lambda: self.rn1.exponential(0, self.rate), at=1)

    def load(self) -> Value:
        return self.line.content + 1

    def load_variable(self) -> Value:
        return self.line.content + 2

    def to_line(self, xact: Transaction) -> Flow:
        yield xact.queue(self.line, at=2)
        yield xact.advance(self.rate, 2, at=3)
        yield xact.depart(self.line, at=4)
        yield xact.add(self.sum, self.v("LOAD"), at=5)
        xact.assign(1, 2, at=6)
        yield xact.add(self.draws, self.rn(xact.p[1]).uniform(0, 1), at=7)
        return xact.terminate(1, at=8)

    def commands(self, count: int = 5) -> None:
        self.simulate(30)
        self.show(self.sum.value)
        self.report()
        self.variable("LOAD", self.load_variable)
        self.clear(keep_values=True)
        self.simulate(30)
        self.halt()
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 7),
        Block(2, "QUEUE", 8, method=to_line),
        Block(3, "ADVANCE", 9),
        Block(4, "DEPART", 10),
        Block(5, "SAVEVALUE", 11),
        Block(6, "ASSIGN", 12),
        Block(7, "SAVEVALUE", 13),
        Block(8, "TERMINATE", 14),
    )


if __name__ == "__main__":
    Commands.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: a831047ac81a
