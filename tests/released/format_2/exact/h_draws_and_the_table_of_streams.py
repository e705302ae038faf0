"""Translated from draws_and_the_table_of_streams.gps (GPSS/H)."""

from simpy_gpss import Block, Flow, Model, Transaction, dialects, floating


class DrawsAndTheTableOfStreams(Model):
    dialect = dialects.H
    deck = "draws_and_the_table_of_streams.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.rmult(None, 100000, -100000)
        self.rn2 = self.rn(2)
        self.xl1 = self.savevalue("XL1", number=floating(1))
        self.rn3 = self.rn(3)
        self.xl2 = self.savevalue("XL2", number=floating(2))
        self.savevalue_1 = self.savevalue(1)
        self.xl3 = self.savevalue("XL3", number=floating(3))
        self.generate(self.generate_1, 10, 5, limit=2, at=1)

    def generate_1(self, xact: Transaction) -> Flow:
        xact.passes(at=2)
        self.xl1.value = self.rn2.fraction()
        yield
        xact.passes(at=3)
        self.xl2.value = self.rn3.fraction()
        yield
        yield xact.save(self.savevalue_1, self.rn2.per_mille(), at=4)
        xact.passes(at=5)
        self.xl3.value = self.rn2.rvexpo(10)
        yield
        return xact.terminate(1, at=6)

    def commands(self, count: int = 1) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 2),
        Block(2, "BLET", 3, method=generate_1),
        Block(3, "BLET", 4),
        Block(4, "SAVEVALUE", 5),
        Block(5, "BLET", 6),
        Block(6, "TERMINATE", 7),
    )


if __name__ == "__main__":
    DrawsAndTheTableOfStreams.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 65b6439edbfc
