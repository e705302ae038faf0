"""Where World's chains and the scan part. Run it as world, and as h.
dialect: h
A regular gives the desk back and asks for it again at once.

Translated from schedulers.gps (GPSS/H).
"""

from simpy_gpss import Block, Flow, Model, Transaction, dialects, whole


class Schedulers(Model):
    dialect = dialects.H
    deck = "schedulers.gps"
    runtime_format = 3

    def setup(self) -> None:
        self.desk = self.facility("DESK", number=1)
        self.served = self.savevalue("SERVED", number=1)
        self.generate(self.to_desk, 1, limit=1, stalls=True, at=1)
        self.generate(self.visitors_come, 2, stalls=True, at=9)

    def to_desk(self, xact: Transaction) -> Flow:
        yield xact.seize(self.desk, at=2)
        yield xact.advance(5, at=3)
        yield xact.release(self.desk, at=4)  # World hands the desk to the visitor here
        yield xact.seize(self.desk, at=5)  # in a scan the regular gets it back
        yield xact.advance(5, at=6)
        yield xact.release(self.desk, at=7)
        return xact.terminate(at=8)

    # Visitors come every two minutes. In a scan, one who waits holds up the next.
    def visitors_come(self, xact: Transaction) -> Flow:
        yield xact.seize(self.desk, at=10)
        yield xact.save(self.served, whole(self.clock), at=11)
        yield xact.release(self.desk, at=12)
        return xact.terminate(1, at=13)

    def commands(self, count: int = 1) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 4),
        Block(2, "SEIZE", 5, method=to_desk),
        Block(3, "ADVANCE", 6),
        Block(4, "RELEASE", 7),
        Block(5, "SEIZE", 8),
        Block(6, "ADVANCE", 9),
        Block(7, "RELEASE", 10),
        Block(8, "TERMINATE", 11),
        Block(9, "GENERATE", 13),
        Block(10, "SEIZE", 14, method=visitors_come),
        Block(11, "SAVEVALUE", 15),
        Block(12, "RELEASE", 16),
        Block(13, "TERMINATE", 17),
    )


if __name__ == "__main__":
    Schedulers.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 5c2c17f91158
