"""Draws from a discrete function of five values, counted in a table.
dialect: classic

Translated from kat.gps (classic GPSS).

Its figures are identical to the exact model in a check of 3 runs: as the deck runs,
with other seeds.
"""

from simpy_gpss import dialects, plain


class Kat(plain.Model):
    dialect = dialects.CLASSIC
    deck = "kat.gps"
    runtime_format = 3

    def setup(self) -> None:
        # cumulative probability, value
        self.kat = self.discrete("KAT", self.rn(4), [
            (0.15, 2), (0.35, 5), (0.6, 8), (0.82, 9), (1, 12),
        ])  # fmt: skip
        self.draws = self.table("DRAWS", 1, 1, 13)  # one class for each whole number
        self.every(1, self.each_period, terminate=1, label="GENERATE_1")

    def each_period(self) -> None:
        self.draws.record(self.kat())  # one draw

    def commands(self, count: int = 20000) -> None:
        self.simulate(count)


if __name__ == "__main__":
    Kat.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 9109b19d008e
