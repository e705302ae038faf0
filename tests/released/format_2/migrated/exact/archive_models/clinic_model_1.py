"""One doctor. The count was typed into the START dialog.

Translated from Model 1.gps (GPSS World).
"""

from simpy_gpss import Block, Flow, Model, Transaction, dialects


class ClinicModel1(Model):
    dialect = dialects.WORLD
    deck = "Model 1.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.waiting = self.queue("WAITING")
        self.doctor = self.facility("DOCTOR")
        self.generate(self.to_waiting, 10, 5, at=1)

    def to_waiting(self, xact: Transaction) -> Flow:
        yield xact.queue(self.waiting, at=2)
        yield xact.seize(self.doctor, at=3)
        yield xact.depart(self.waiting, at=4)
        yield xact.advance(9, 4, at=5)
        yield xact.release(self.doctor, at=6)
        return xact.terminate(1, at=7)

    def commands(self, count: int = 100) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 2),
        Block(2, "QUEUE", 3, method=to_waiting),
        Block(3, "SEIZE", 4),
        Block(4, "DEPART", 5),
        Block(5, "ADVANCE", 6),
        Block(6, "RELEASE", 7),
        Block(7, "TERMINATE", 8),
    )


if __name__ == "__main__":
    ClinicModel1.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: ec8f5518fb06
