"""Translated from world_duniform.gps (GPSS World)."""

from simpy_gpss import Block, Flow, Model, Transaction, dialects


class WorldDuniform(Model):
    dialect = dialects.WORLD
    deck = "world_duniform.gps"
    runtime_format = 1

    def setup(self) -> None:
        self.savevalue_1 = self.savevalue(1)
        self.rn1 = self.rn(1)
        self.generate(self.generate_1, 1, at=1)

    def generate_1(self, xact: Transaction) -> Flow:
        xact.add(self.savevalue_1, self.rn1.duniform(2, 90), at=2)
        return xact.terminate(1, at=3)

    def commands(self, count: float = 20) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 1),
        Block(2, "SAVEVALUE", 2, method=generate_1),
        Block(3, "TERMINATE", 3),
    )


if __name__ == "__main__":
    WorldDuniform.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 1397a1fae062
