"""Translated from ibm_line.gps (IBM GPSS)."""

from simpy_gpss import Block, Flow, Model, Transaction, dialects


class IbmLine(Model):
    dialect = dialects.IBM
    deck = "ibm_line.gps"
    runtime_format = 1

    def setup(self, s1: float = 2) -> None:
        self.storage_1 = self.storage(1, s1)
        self.rmult(31)
        self.facility_1 = self.facility(1)
        self.generate(self.generate_1, 6, 4, stalls=True, at=1)

    def generate_1(self, xact: Transaction) -> Flow:
        yield xact.enter(self.storage_1, at=2)
        yield xact.advance(10, 6, at=3)
        xact.leave(self.storage_1, at=4)
        if not xact.chance(0.3, at=5):
            yield xact.seize(self.facility_1, at=6)
            yield xact.advance(5, 2, at=7)
            xact.release(self.facility_1, at=8)
        return xact.terminate(1, at=9)  # OUT

    def commands(self, count: float = 40) -> None:
        self.simulate(30)
        self.reset()
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 4),
        Block(2, "ENTER", 5, method=generate_1),
        Block(3, "ADVANCE", 6),
        Block(4, "LEAVE", 7),
        Block(5, "TRANSFER", 8),
        Block(6, "SEIZE", 9),
        Block(7, "ADVANCE", 10),
        Block(8, "RELEASE", 11),
        Block(9, "TERMINATE", 12, "OUT"),
    )


if __name__ == "__main__":
    IbmLine.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: fd995471f6b5
