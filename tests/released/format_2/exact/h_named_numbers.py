"""Translated from named_numbers.gps (GPSS/H)."""

from simpy_gpss import Block, Flow, Model, Transaction, dialects, ratio, whole


class NamedNumbers(Model):
    dialect = dialects.H
    deck = "named_numbers.gps"
    runtime_format = 2

    def setup(self, crew: int = 2) -> None:
        self.size_parameters("halfword")
        self.crew = self.storage("CREW", crew, number=1)
        self.stay = self.table("STAY", lambda: self.xact.age, 5, 5, 4, number=1)
        self.line = self.queue("LINE", number=1)
        self.desk = self.facility("DESK", number=1)
        self.rn2 = self.rn(2)
        self.door = self.switch("DOOR", number=1)
        self.savevalue_1 = self.savevalue(1)
        self.savevalue_2 = self.savevalue(2)
        self.savevalue_3 = self.savevalue(3)
        self.savevalue_4 = self.savevalue(4)
        self.savevalue_5 = self.savevalue(5)
        self.savevalue_6 = self.savevalue(6)
        self.bench = self.chain("BENCH", number=1)
        self.savevalue_7 = self.savevalue(7)
        self.savevalue_8 = self.savevalue(8)
        self.generate(self.to_line, 9, 4, at=1)

    def to_line(self, xact: Transaction) -> Flow:
        yield xact.queue(self.line, at=2)
        yield xact.seize(self.desk, at=3)
        yield xact.depart(self.line, at=4)
        yield xact.enter(self.crew, at=5)
        yield xact.advance(self.rn2.rvtri(1, 4, 9), at=6)
        yield xact.leave(self.crew, at=7)
        yield xact.release(self.desk, at=8)
        yield xact.invert_switch(self.door, at=9)
        yield xact.tabulate(self.stay, at=10)
        yield xact.save(self.savevalue_1, self.desk.number, at=11)
        yield xact.save(self.savevalue_2, self.line.number, at=12)
        yield xact.save(self.savevalue_3, self.crew.number, at=13)
        yield xact.save(self.savevalue_4, self.stay.number, at=14)
        yield xact.save(self.savevalue_5, self.door.number, at=15)
        yield xact.save(self.savevalue_6, self.bench.number, at=16)
        yield xact.save(
            self.savevalue_7,
            whole(ratio(self.rn2.normal(50, 5), self.savevalue_1.value)),
            at=17,
        )
        xact.assign(1, 2, at=18)
        yield xact.add(self.savevalue_8, self.rn(xact.p[1]).per_mille(), at=19)
        return xact.link(self.bench, "FIFO", unless_idle=self.out, at=20)

    def out(self, xact: Transaction) -> Flow:
        yield xact.unlink(self.bench, self.out, 1, at=21)
        return xact.terminate(1, at=22)

    def commands(self, count: int = 40) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 3),
        Block(2, "QUEUE", 4, method=to_line),
        Block(3, "SEIZE", 5),
        Block(4, "DEPART", 6),
        Block(5, "ENTER", 7),
        Block(6, "ADVANCE", 8),
        Block(7, "LEAVE", 9),
        Block(8, "RELEASE", 10),
        Block(9, "LOGIC", 11),
        Block(10, "TABULATE", 12),
        Block(11, "SAVEVALUE", 13),
        Block(12, "SAVEVALUE", 14),
        Block(13, "SAVEVALUE", 15),
        Block(14, "SAVEVALUE", 16),
        Block(15, "SAVEVALUE", 17),
        Block(16, "SAVEVALUE", 18),
        Block(17, "SAVEVALUE", 19),
        Block(18, "ASSIGN", 20),
        Block(19, "SAVEVALUE", 21),
        Block(20, "LINK", 22),
        Block(21, "UNLINK", 23, "OUT", method=out),
        Block(22, "TERMINATE", 24),
    )


if __name__ == "__main__":
    NamedNumbers.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: ff7d798c95d7
