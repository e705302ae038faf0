"""Translated from recursion.gps (GPSS World).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import Value, bounded, dialects, plain


class Recursion(plain.Model):
    dialect = dialects.WORLD
    deck = "recursion.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.answer = self.savevalue("ANSWER")
        self.end_after(1, self.at_the_end, limit=1)

    def fun(self, n_: Value) -> Value:
        if n_ <= 1:
            return 1
        else:
            return bounded(n_ * self.fun(n_ - 1))

    def at_the_end(self) -> None:
        self.answer.value = self.fun(5)

    def commands(self, count: int = 1) -> None:
        self.simulate(count)


if __name__ == "__main__":
    Recursion.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 018427441411
