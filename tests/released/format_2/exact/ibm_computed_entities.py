"""Translated from computed_entities.gps (IBM GPSS)."""

from simpy_gpss import Block, Flow, Model, Transaction, Value, dialects, whole


class ComputedEntities(Model):
    dialect = dialects.IBM
    deck = "computed_entities.gps"
    runtime_format = 2

    def setup(self, s1: int = 2, s2: int = 3) -> None:
        self.size_parameters("halfword")
        self.storage_1 = self.storage(1, s1)
        self.storage_2 = self.storage(2, s2)
        self.table_1 = self.table(1, lambda: self.xact.age, 5, 5, 4)
        self.table_2 = self.table(2, lambda: self.xact.age, 5, 10, 4)
        self.matrix_1 = self.matrix(1, 2, 2)
        self.matrix_2 = self.matrix(2, 2, 2)
        self.function_1 = self.discrete(1, self.rn(2), [(0.5, 3), (1, 8)])
        self.function_2 = self.continuous(2, self.rn(2), [(0, 2), (1, 12)])
        self.variable(1, self.variable_1)
        self.variable(2, self.variable_2)
        self.pick = self.discrete("PICK", self.rn(1), [(0.4, 1), (1, 2)], number=3)
        self.pause = self.listed("PAUSE", lambda: self.xact.p[1], [
            (1, 4), (2, 6),
        ], number=4)  # fmt: skip
        self.savevalue_5 = self.savevalue(5)
        self.savevalue_6 = self.savevalue(6)
        self.chain_1 = self.chain(1)
        self.chain_2 = self.chain(2)
        self.queue_1 = self.queue(1)
        self.queue_2 = self.queue(2)
        self.generate(self.generate_1, 6, 4, at=1)
        self.generate(self.generate_22, 15, 4, at=22)

    def variable_1(self) -> Value:
        return self.queue_1.content + 2

    def variable_2(self) -> Value:
        return self.queue_2.content + 3

    def generate_1(self, xact: Transaction) -> Flow:
        xact.assign(1, self.pick(), at=2)
        yield xact.queue(self.queue(xact.p[1]), at=3)
        yield xact.seize(self.facility(xact.p[1]), at=4)
        yield xact.depart(self.queue(xact.p[1]), at=5)
        yield xact.advance(whole(self.fn(xact.p[1])), at=6)
        yield xact.release(self.facility(xact.p[1]), at=7)
        yield xact.enter(self.storage(xact.p[1]), at=8)
        yield xact.advance(self.v(xact.p[1]), at=9)
        yield xact.advance(self.pause(), at=10)
        yield xact.leave(self.storage(xact.p[1]), at=11)
        yield xact.tabulate(self.table(xact.p[1]), at=12)
        yield xact.add(self.savevalue(xact.p[1]), 1, at=13)
        yield xact.add_to_cell(self.matrix(xact.p[1]), 1, 2, 1, at=14)
        yield xact.invert_switch(self.switch(xact.p[1]), at=15)
        xact.select(2, 1, 2, least=lambda n: self.queue(n).content, at=16)
        yield xact.add(self.savevalue_5, xact.p[2], at=17)
        xact.count(2, 1, 2, where=lambda n: self.storage(n).content > 0, at=18)
        yield xact.add(self.savevalue_6, xact.p[2], at=19)
        return xact.link(self.chain(xact.p[1]), "LIFO", at=20)

    def out(self, xact: Transaction) -> Flow:
        return xact.terminate(1, at=21)

    def generate_22(self, xact: Transaction) -> Flow:
        yield xact.unlink(self.chain_1, self.out, at=23)
        yield xact.unlink(self.chain_2, self.out, 2, back=True, at=24)
        return xact.terminate(at=25)

    def commands(self, count: int = 100) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 17),
        Block(2, "ASSIGN", 18, method=generate_1),
        Block(3, "QUEUE", 19),
        Block(4, "SEIZE", 20),
        Block(5, "DEPART", 21),
        Block(6, "ADVANCE", 22),
        Block(7, "RELEASE", 23),
        Block(8, "ENTER", 24),
        Block(9, "ADVANCE", 25),
        Block(10, "ADVANCE", 26),
        Block(11, "LEAVE", 27),
        Block(12, "TABULATE", 28),
        Block(13, "SAVEVALUE", 29),
        Block(14, "MSAVEVALUE", 30),
        Block(15, "LOGIC", 31),
        Block(16, "SELECT", 32),
        Block(17, "SAVEVALUE", 33),
        Block(18, "COUNT", 34),
        Block(19, "SAVEVALUE", 35),
        Block(20, "LINK", 36),
        Block(21, "TERMINATE", 37, "OUT", method=out),
        Block(22, "GENERATE", 38),
        Block(23, "UNLINK", 39, method=generate_22),
        Block(24, "UNLINK", 40),
        Block(25, "TERMINATE", 41),
    )


if __name__ == "__main__":
    ComputedEntities.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 6edd5167881a
