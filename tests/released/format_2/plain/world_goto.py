"""Translated from goto.gps (GPSS World).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import Value, dialects, plain


class Goto(plain.Model):
    dialect = dialects.WORLD
    deck = "goto.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.answer = self.savevalue("ANSWER")
        self.end_after(1, self.at_the_end, limit=1)

    def fun(self, n_: Value) -> Value:
        sum: Value
        sum = 0
        while True:
            if n_ == 0:
                break
            sum = sum + n_
            n_ = n_ - 1
            self.repeat()
        return sum

    def at_the_end(self) -> None:
        self.answer.value = self.fun(5)

    def commands(self, count: int = 1) -> None:
        self.simulate(count)


if __name__ == "__main__":
    Goto.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: d10ffd5992df
