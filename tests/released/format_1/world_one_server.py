"""Translated from world_one_server.gps (GPSS World)."""

from simpy_gpss import Block, Flow, Model, Transaction, dialects


# One server and its line.
class WorldOneServer(Model):
    dialect = dialects.WORLD
    deck = "world_one_server.gps"
    runtime_format = 1

    def setup(self) -> None:
        self.line = self.queue("LINE")
        self.desk = self.facility("DESK")
        self.generate(self.generate_1, 180, 60, at=1)

    def generate_1(self, xact: Transaction) -> Flow:
        xact.queue(self.line, at=2)
        yield xact.seize(self.desk, at=3)
        xact.depart(self.line, at=4)
        yield xact.advance(160, 40, at=5)
        yield xact.release(self.desk, at=6)
        return xact.terminate(1, at=7)

    def commands(self, count: float = 300) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 2),
        Block(2, "QUEUE", 3, method=generate_1),
        Block(3, "SEIZE", 4),
        Block(4, "DEPART", 5),
        Block(5, "ADVANCE", 6),
        Block(6, "RELEASE", 7),
        Block(7, "TERMINATE", 8),
    )


if __name__ == "__main__":
    WorldOneServer.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: b39a943700cd
