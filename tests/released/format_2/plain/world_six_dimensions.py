"""Translated from six_dimensions.gps (GPSS World).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import Value, dialects, plain


class SixDimensions(plain.Model):
    dialect = dialects.WORLD
    deck = "six_dimensions.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.big = self.matrix("BIG", 2, 2, 2, 2, 2, 2)
        self.answer = self.savevalue("ANSWER")
        self.end_after(1, self.at_the_end, limit=1)

    def fun(self, n_: Value) -> Value:
        own: Value
        own = self.temporary_matrix(3)
        own[3] = n_
        self.big[2, 1, 1, 1, 1, 1] = 1
        self.big[2, 1, 1, 1, 1, 2] = own[3]
        return self.big[2, 1] + self.big[2, 1, 1, 1, 1, 2]

    def at_the_end(self) -> None:
        self.answer.value = self.fun(5)

    def commands(self, count: int = 1) -> None:
        self.simulate(count)


if __name__ == "__main__":
    SixDimensions.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: da7c23deb119
