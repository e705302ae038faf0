"""Translated from funavail_removes.gps (GPSS World)."""

from simpy_gpss import Block, Flow, Model, Transaction, dialects


class FunavailRemoves(Model):
    dialect = dialects.WORLD
    deck = "funavail_removes.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.desk = self.facility("DESK")
        self.left = self.savevalue("LEFT")
        self.generate(self.again, 1, limit=1, at=1)
        self.generate(self.to_desk, 4, limit=1, at=6)
        self.generate(self.timer, 99, at=13)

    def again(self, xact: Transaction) -> Flow:
        yield xact.seize(self.desk, at=2)
        yield xact.advance(10, at=3)
        yield xact.release(self.desk, at=4)
        return xact.terminate(at=5)

    def to_desk(self, xact: Transaction) -> Flow:
        yield xact.make_unavailable(
            self.desk, owner="RE", owner_to=self.back, time_left_in=1, at=7
        )
        yield xact.advance(2, at=8)
        yield xact.make_available(self.desk, at=9)
        return xact.terminate(at=10)

    def back(self, xact: Transaction) -> Flow:
        yield xact.save(self.left, xact.p[1], at=11)
        return xact.transfer(self.again, at=12)

    def timer(self, xact: Transaction) -> Flow:
        return xact.terminate(1, at=14)

    def commands(self, count: int = 1) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 1),
        Block(2, "SEIZE", 2, "AGAIN", method=again),
        Block(3, "ADVANCE", 3),
        Block(4, "RELEASE", 4),
        Block(5, "TERMINATE", 5),
        Block(6, "GENERATE", 6),
        Block(7, "FUNAVAIL", 7, method=to_desk),
        Block(8, "ADVANCE", 8),
        Block(9, "FAVAIL", 9),
        Block(10, "TERMINATE", 10),
        Block(11, "SAVEVALUE", 11, "BACK", method=back),
        Block(12, "TRANSFER", 12),
        Block(13, "GENERATE", 13),
        Block(14, "TERMINATE", 14, method=timer),
    )


if __name__ == "__main__":
    FunavailRemoves.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: cc5418ec0d41
