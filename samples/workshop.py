"""A workshop with one lathe and little room to wait. Times are minutes.
dialect: world

Translated from workshop.gps (GPSS World).
"""

from simpy_gpss import Block, Flow, Model, Transaction, dialects


class Workshop(Model):
    dialect = dialects.WORLD
    deck = "workshop.gps"
    runtime_format = 3

    def setup(self, room: float = 4, fitters: int = 2) -> None:
        self.room = self.equ("ROOM", room)  # places beside the lathe
        self.fitters = self.storage("FITTERS", fitters)
        self.stay = self.table("STAY", lambda: self.xact.age, 20, 20, 8)
        self.line = self.queue("LINE")
        self.lathe = self.facility("LATHE")
        self.refused = self.savevalue("REFUSED")
        self.generate(self.order, 12, 4, at=1)  # ORDER: orders arrive

    def order(self, xact: Transaction) -> Flow:
        if (yield xact.test(self.line.content < self.room, at=2)):  # is there room?
            return self.again
        yield xact.add(self.refused, 1, at=14)  # REFUSE
        return xact.terminate(at=15)

    def again(self, xact: Transaction) -> Flow:
        while True:
            yield xact.queue(self.line, at=3)
            yield xact.seize(self.lathe, at=4)
            yield xact.depart(self.line, at=5)
            yield xact.advance(8, 3, at=6)  # turning
            yield xact.release(self.lathe, at=7)
            if not (yield xact.chance(0.1, at=8)):  # one in ten is reworked
                break
        yield xact.enter(self.fitters, at=9)
        yield xact.advance(15, 5, at=10)  # fitting
        yield xact.leave(self.fitters, at=11)
        yield xact.tabulate(self.stay, at=12)
        return xact.terminate(1, at=13)

    def commands(self, count: int = 500) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 6, "ORDER"),
        Block(2, "TEST", 7, method=order),
        Block(3, "QUEUE", 8, "AGAIN", method=again),
        Block(4, "SEIZE", 9),
        Block(5, "DEPART", 10),
        Block(6, "ADVANCE", 11),
        Block(7, "RELEASE", 12),
        Block(8, "TRANSFER", 13),
        Block(9, "ENTER", 14),
        Block(10, "ADVANCE", 15),
        Block(11, "LEAVE", 16),
        Block(12, "TABULATE", 17),
        Block(13, "TERMINATE", 18),
        Block(14, "SAVEVALUE", 19, "REFUSE"),
        Block(15, "TERMINATE", 20),
    )


if __name__ == "__main__":
    Workshop.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 6909875bc7f6
