"""Translated from classic_ways.gps (classic GPSS)."""

from simpy_gpss import Block, Flow, Model, Transaction, dialects


class ClassicWays(Model):
    dialect = dialects.CLASSIC
    deck = "classic_ways.gps"
    runtime_format = 1

    def setup(self, pool: float = 1) -> None:
        self.pool = self.storage("POOL", pool)
        self.desk = self.facility("DESK")
        self.spare = self.facility("SPARE")
        self.generate(self.generate_1, 3, 2, first=4, at=1)

    def generate_1(self, xact: Transaction) -> Flow:
        return (
            yield xact.transfer_all(
                {
                    self.one: lambda: self.desk.free,
                    self.enter_7: lambda: self.pool.fits(),
                    self.last: lambda: self.spare.yields_to(xact),
                },
                at=2,
            )
        )

    def one(self, xact: Transaction) -> Flow:
        yield xact.seize(self.desk, at=3)
        yield xact.advance(9, 4, at=4)
        yield xact.release(self.desk, at=5)
        return xact.terminate(1, at=6)

    def enter_7(self, xact: Transaction) -> Flow:
        yield xact.enter(self.pool, at=7)
        yield xact.advance(9, 4, at=8)
        yield xact.leave(self.pool, at=9)
        return xact.terminate(1, at=10)

    def last(self, xact: Transaction) -> Flow:
        yield xact.preempt(self.spare, at=11)
        yield xact.advance(7, 4, at=12)
        yield xact.release(self.spare, at=13)
        return xact.terminate(1, at=14)

    def commands(self, count: float = 60) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 2),
        Block(2, "TRANSFER", 3, method=generate_1),
        Block(3, "SEIZE", 4, "ONE", method=one),
        Block(4, "ADVANCE", 5),
        Block(5, "RELEASE", 6),
        Block(6, "TERMINATE", 7),
        Block(7, "ENTER", 8, method=enter_7),
        Block(8, "ADVANCE", 9),
        Block(9, "LEAVE", 10),
        Block(10, "TERMINATE", 11),
        Block(11, "PREEMPT", 12, "LAST", method=last),
        Block(12, "ADVANCE", 13),
        Block(13, "RETURN", 14),
        Block(14, "TERMINATE", 15),
    )


if __name__ == "__main__":
    ClassicWays.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: a30c1f2a9483
