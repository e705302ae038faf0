"""Translated from h_variates.gps (GPSS/H)."""

from simpy_gpss import Block, Flow, Model, Transaction, byte, dialects, floating


class HVariates(Model):
    dialect = dialects.H
    deck = "h_variates.gps"
    runtime_format = 1

    def setup(self) -> None:
        self.xb1 = self.savevalue("XB1", number=byte(1))
        self.line = self.queue("LINE", number=1)
        self.desk = self.facility("DESK", number=1)
        self.rn2 = self.rn(2)
        self.xl2 = self.savevalue("XL2", number=floating(2))
        self.rn3 = self.rn(3)
        self.rn4 = self.rn(4)
        self.rn1 = self.rn(1)
        self.generate(self.generate_1, lambda: self.rn1.rvexpo(5), at=1)

    def generate_1(self, xact: Transaction) -> Flow:
        xact.assign(1, 3, at=2)
        xact.save(self.xb1, 2, at=3)
        xact.queue(self.line, at=4)
        yield xact.wait_until(lambda: self.desk.free, at=5)
        yield xact.seize(self.desk, at=6)
        xact.depart(self.line, at=7)
        yield xact.advance(self.rn2.rvtri(1, 3, 8), at=8)
        xact.add(self.xl2, self.rn3.normal(5, 1) + self.rn4.fraction(), at=9)
        xact.release(self.desk, at=10)
        return xact.terminate(1, at=11)

    def commands(self, count: float = 60) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 2),
        Block(2, "ASSIGN", 3, method=generate_1),
        Block(3, "SAVEVALUE", 4),
        Block(4, "QUEUE", 5),
        Block(5, "GATE", 6),
        Block(6, "SEIZE", 7),
        Block(7, "DEPART", 8),
        Block(8, "ADVANCE", 9),
        Block(9, "SAVEVALUE", 10),
        Block(10, "RELEASE", 11),
        Block(11, "TERMINATE", 12),
    )


if __name__ == "__main__":
    HVariates.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: ad638cb1cc56
