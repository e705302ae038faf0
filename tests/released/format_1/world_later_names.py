"""Translated from world_later_names.gps (GPSS World)."""

from simpy_gpss import Block, Flow, Model, Transaction, Value, dialects


# dialect: world
class WorldLaterNames(Model):
    dialect = dialects.WORLD
    deck = "world_later_names.gps"
    runtime_format = 1

    def setup(self, visits: float = 3, transactions: float = 2) -> None:
        self.visits = self.equ("VISITS", visits)
        self.transactions = self.storage("TRANSACTIONS", transactions)
        self.variable("REVISED", self.revised)
        self.rng = self.facility("RNG")
        self.revise = self.queue("REVISE")
        self.unspecified = self.savevalue("UNSPECIFIED")
        self.generate(self.progress, 5, 2, at=1)

    def revised(self) -> Value:
        return self.visits + 1

    def progress(self, xact: Transaction) -> Flow:
        while True:
            yield xact.seize(self.rng, at=2)
            yield xact.enter(self.transactions, at=3)
            xact.queue(self.revise, at=4)
            yield xact.advance(self.revised(), self.visits, at=5)
            xact.depart(self.revise, at=6)
            yield xact.leave(self.transactions, at=7)
            yield xact.release(self.rng, at=8)
            xact.add(self.unspecified, 1, at=9)
            if not xact.chance(0.2, at=10):
                break
        return xact.terminate(1, at=11)

    def commands(self, count: float = 50) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 5),
        Block(2, "SEIZE", 6, "PROGRESS", method=progress),
        Block(3, "ENTER", 7),
        Block(4, "QUEUE", 8),
        Block(5, "ADVANCE", 9),
        Block(6, "DEPART", 10),
        Block(7, "LEAVE", 11),
        Block(8, "RELEASE", 12),
        Block(9, "SAVEVALUE", 13),
        Block(10, "TRANSFER", 14),
        Block(11, "TERMINATE", 15),
    )


if __name__ == "__main__":
    WorldLaterNames.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 81e872505bc9
