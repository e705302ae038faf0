"""Translated from world_procedures.gps (GPSS World)."""

from simpy_gpss import Block, Flow, Model, Transaction, Value, bounded, dialects


class WorldProcedures(Model):
    dialect = dialects.WORLD
    deck = "world_procedures.gps"
    runtime_format = 1
    total: Value

    def setup(self, total: float = 1) -> None:
        self.named("FUN")  # World numbers procedures first
        self.total = self.equ("TOTAL", total)
        self.savevalue_1 = self.savevalue(1)
        self.generate(self.generate_1, 2, at=1)

    def fun(self, n_: Value) -> Value:
        own: Value
        own = self.temporary_matrix(3)
        own[3] = bounded(n_ * n_)
        self.total = self.total + own[3]
        return self.total

    def generate_1(self, xact: Transaction) -> Flow:
        xact.plus(self.fun(xact.number), 1, at=2)
        xact.save(self.savevalue_1, self.external("Twice", xact.p[1]), at=3)
        xact.passes(at=4)
        self.external("Twice", 1)
        xact.trace(False, at=5)
        if xact.test(xact.number == 3, at=6):
            yield xact.displace(2, self.done, 2, at=7)
        yield xact.advance(5, at=8)  # STAY
        return self.done

    def done(self, xact: Transaction) -> Flow:
        return xact.terminate(1, at=9)

    def commands(self, count: float = 6) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 3),
        Block(2, "PLUS", 4, method=generate_1),
        Block(3, "SAVEVALUE", 5),
        Block(4, "HELP", 6),
        Block(5, "UNTRACE", 7),
        Block(6, "TEST", 8),
        Block(7, "DISPLACE", 9),
        Block(8, "ADVANCE", 10, "STAY"),
        Block(9, "TERMINATE", 11, "DONE", method=done),
    )


if __name__ == "__main__":
    WorldProcedures.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 88e97560cf88
