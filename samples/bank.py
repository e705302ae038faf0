"""A bank with one line for all its tellers. Times are minutes.
dialect: world

Translated from bank.gps (GPSS World).
"""

from simpy_gpss import Block, Flow, Model, Transaction, dialects


class Bank(Model):
    dialect = dialects.WORLD
    deck = "bank.gps"
    runtime_format = 3

    def setup(self, tellers: int = 4) -> None:
        self.tellers = self.storage("TELLERS", tellers)
        self.line = self.queue("LINE")
        self.rn2 = self.rn(2)
        self.rn1 = self.rn(1)
        # CUSTOMER: one customer a minute
        self.generate(self.customer, lambda: self.rn1.exponential(0, 1), at=1)

    def customer(self, xact: Transaction) -> Flow:
        yield xact.queue(self.line, at=2)
        yield xact.enter(self.tellers, at=3)
        yield xact.depart(self.line, at=4)
        # served, from a stream of its own
        yield xact.advance(self.rn2.exponential(0, 3), at=5)
        yield xact.leave(self.tellers, at=6)
        return xact.terminate(1, at=7)

    def commands(self, count: int = 2000) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 4, "CUSTOMER"),
        Block(2, "QUEUE", 5, method=customer),
        Block(3, "ENTER", 6),
        Block(4, "DEPART", 7),
        Block(5, "ADVANCE", 8),
        Block(6, "LEAVE", 9),
        Block(7, "TERMINATE", 10),
    )


if __name__ == "__main__":
    Bank.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: c03906ee01bc
