"""A CNC machine that cannot keep up with its blanks. Times are minutes.

Translated from cnc.gps (classic GPSS).
"""

from simpy_gpss import Block, Flow, Model, Transaction, dialects


class Cnc(Model):
    dialect = dialects.CLASSIC
    deck = "cnc.gps"
    runtime_format = 3

    def setup(self) -> None:
        # two kinds of blank
        self.work = self.discrete("WORK", self.rn(1), [(0.65, 50), (1, 30)])
        self.cnc = self.facility("CNC")
        self.generate(self.blanks_arrive, 33, 2, at=1)  # blanks arrive

    def blanks_arrive(self, xact: Transaction) -> Flow:
        yield xact.seize(self.cnc, at=2)
        yield xact.advance(self.work(), at=3)  # machining
        yield xact.release(self.cnc, at=4)
        return xact.terminate(1, at=5)

    def commands(self, count: int = 500) -> None:
        self.simulate(count)  # one batch

    blocks = (
        Block(1, "GENERATE", 4),
        Block(2, "SEIZE", 5, method=blanks_arrive),
        Block(3, "ADVANCE", 6),
        Block(4, "RELEASE", 7),
        Block(5, "TERMINATE", 8),
    )


if __name__ == "__main__":
    Cnc.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 654e148ca189
