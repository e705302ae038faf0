"""Translated from names_and_rmult.gps (GPSS World).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import dialects, plain


class NamesAndRmult(plain.Model):
    dialect = dialects.WORLD
    deck = "names_and_rmult.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.rmult(7)
        self.savevalue_1 = self.savevalue(1)
        self.end_after(1, self.at_the_end, limit=1)

    def at_the_end(self) -> None:
        self.savevalue_1.value = self.named("THING")

    def commands(self, count: int = 1) -> None:
        self.simulate(count)


if __name__ == "__main__":
    NamesAndRmult.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: f9078208f341
