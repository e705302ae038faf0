"""Ships share two berths and one tug. Times are hours.

Translated from Model 1.gps (GPSS World).
"""

from simpy_gpss import Block, Flow, Model, Transaction, dialects


class Deck2009HarbourModel1(Model):
    dialect = dialects.WORLD
    deck = "Model 1.gps"
    runtime_format = 2

    def setup(self, berths: int = 2) -> None:
        self.berths = self.storage("BERTHS", berths)
        self.roads = self.queue("ROADS")
        self.tug = self.facility("TUG")
        self.generate(self.to_roads, 9, 4, at=1)

    def to_roads(self, xact: Transaction) -> Flow:
        yield xact.queue(self.roads, at=2)
        yield xact.enter(self.berths, at=3)
        yield xact.depart(self.roads, at=4)
        yield xact.seize(self.tug, at=5)
        yield xact.advance(2, 1, at=6)
        yield xact.release(self.tug, at=7)
        yield xact.advance(14, 6, at=8)  # unloading
        yield xact.leave(self.berths, at=9)
        return xact.terminate(1, at=10)

    def commands(self, count: int = 200) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 3),
        Block(2, "QUEUE", 4, method=to_roads),
        Block(3, "ENTER", 5),
        Block(4, "DEPART", 6),
        Block(5, "SEIZE", 7),
        Block(6, "ADVANCE", 8),
        Block(7, "RELEASE", 9),
        Block(8, "ADVANCE", 10),
        Block(9, "LEAVE", 11),
        Block(10, "TERMINATE", 12),
    )


if __name__ == "__main__":
    Deck2009HarbourModel1.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: f15e9622b125
