"""Translated from timer_interval.gps (GPSS/H)."""

from simpy_gpss import Block, Flow, Model, Transaction, dialects


class TimerInterval(Model):
    dialect = dialects.H
    deck = "timer_interval.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.line = self.queue("LINE", number=1)
        self.desk = self.facility("DESK", number=1)
        self.served = self.savevalue("SERVED", number=1)
        self.sums = self.savevalue("SUMS", number=2)
        self.generate(self.to_line, 10, 6, at=1)
        self.generate(self.generate_9, 480, at=9)

    def to_line(self, xact: Transaction) -> Flow:
        yield xact.queue(self.line, at=2)
        yield xact.seize(self.desk, at=3)
        yield xact.depart(self.line, at=4)
        yield xact.advance(7, 5, at=5)
        yield xact.release(self.desk, at=6)
        yield xact.add(self.served, 1, at=7)
        return xact.terminate(at=8)

    def generate_9(self, xact: Transaction) -> Flow:
        yield xact.add(self.sums, 1, at=10)
        return xact.terminate(1, at=11)

    def commands(self, count: int = 1) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 1),
        Block(2, "QUEUE", 2, method=to_line),
        Block(3, "SEIZE", 3),
        Block(4, "DEPART", 4),
        Block(5, "ADVANCE", 5),
        Block(6, "RELEASE", 6),
        Block(7, "SAVEVALUE", 7),
        Block(8, "TERMINATE", 8),
        Block(9, "GENERATE", 9),
        Block(10, "SAVEVALUE", 10, method=generate_9),
        Block(11, "TERMINATE", 11),
    )


if __name__ == "__main__":
    TimerInterval.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 080196e81d9e
