"""Translated from world_typed_commands.gps (GPSS World)."""

from simpy_gpss import Block, Flow, Model, Transaction, dialects


class WorldTypedCommands(Model):
    dialect = dialects.WORLD.with_streams(advance=2)
    deck = "world_typed_commands.gps"
    runtime_format = 1

    def setup(self) -> None:
        self.desk = self.facility("DESK")
        self.generate(self.generate_1, 5, 2, at=1)

    def generate_1(self, xact: Transaction) -> Flow:
        yield xact.seize(self.desk, at=2)
        yield xact.advance(4, 3, at=3)  # WORK
        yield xact.release(self.desk, at=4)
        return xact.terminate(1, at=5)

    def commands(self, count: float = 9) -> None:
        self.prime()  # as World has, before you can type
        self.rmult(5, 6, 7, 8, 9, 10, 11)
        self.simulate(count, report=False)
        self.step(7)
        self.report()

    blocks = (
        Block(1, "GENERATE", 1),
        Block(2, "SEIZE", 2, method=generate_1),
        Block(3, "ADVANCE", 3, "WORK"),
        Block(4, "RELEASE", 4),
        Block(5, "TERMINATE", 5),
    )


if __name__ == "__main__":
    WorldTypedCommands.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 6f21360703ab
