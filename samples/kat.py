"""Draws from a discrete function of five values, counted in a table.
dialect: classic

Translated from kat.gps (classic GPSS).
"""

from simpy_gpss import Block, Flow, Model, Transaction, dialects


class Kat(Model):
    dialect = dialects.CLASSIC
    deck = "kat.gps"
    runtime_format = 3

    def setup(self) -> None:
        # cumulative probability, value
        self.kat = self.discrete("KAT", self.rn(4), [
            (0.15, 2), (0.35, 5), (0.6, 8), (0.82, 9), (1, 12),
        ])  # fmt: skip
        # one class for each whole number
        self.draws = self.table("DRAWS", lambda: self.kat(), 1, 1, 13)
        self.generate(self.generate_1, 1, at=1)

    def generate_1(self, xact: Transaction) -> Flow:
        yield xact.tabulate(self.draws, at=2)  # one draw
        return xact.terminate(1, at=3)

    def commands(self, count: int = 20000) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 6),
        Block(2, "TABULATE", 7, method=generate_1),
        Block(3, "TERMINATE", 8),
    )


if __name__ == "__main__":
    Kat.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 9704c2eb3488
