"""Translated from world_integration.gps (GPSS World)."""

from simpy_gpss import Block, Flow, Model, Transaction, Value, dialects


class WorldIntegration(Model):
    dialect = dialects.WORLD
    deck = "world_integration.gps"
    runtime_format = 1
    x_: Value
    y_: Value

    def setup(self, x_: float = 1, y_: float = 0) -> None:
        self.integrate("x_", lambda: self.y_)
        self.integrate("y_", lambda: -self.x_)
        self.x_ = self.equ("X_", x_)
        self.y_ = self.equ("Y_", y_)
        self.savevalue_1 = self.savevalue(1)
        self.generate(self.generate_1, 1, limit=1, at=1)

    def generate_1(self, xact: Transaction) -> Flow:
        yield xact.advance(9, at=2)
        xact.passes(at=3)
        self.integration("x_", on=False)
        yield xact.advance(3, at=4)
        xact.save(self.savevalue_1, self.x_, at=5)
        return xact.terminate(1, at=6)

    def commands(self, count: float = 1) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 5),
        Block(2, "ADVANCE", 6, method=generate_1),
        Block(3, "INTEGRATION", 7),
        Block(4, "ADVANCE", 8),
        Block(5, "SAVEVALUE", 9),
        Block(6, "TERMINATE", 10),
    )


if __name__ == "__main__":
    WorldIntegration.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: b7fd99466600
