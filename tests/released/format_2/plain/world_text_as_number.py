"""Translated from text_as_number.gps (GPSS World).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import Value, dialects, number, plain


class TextAsNumber(plain.Model):
    dialect = dialects.WORLD
    deck = "text_as_number.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.savevalue_1 = self.savevalue(1)
        self.savevalue_2 = self.savevalue(2)
        self.env.process(self.job_arrivals())

    def twice(self, n_: Value) -> Value:
        return number(n_) * 2

    def job_arrivals(self) -> plain.Process:
        yield self.env.timeout(1)
        self.env.process(self.job())

    def job(self) -> plain.Process:
        arrived = self.env.now
        p1 = "4 min"
        self.savevalue_1.value = p1
        yield self.env.timeout(number(self.savevalue_1.value))
        self.savevalue_2.value = self.twice(self.savevalue_1.value) + (
            self.env.now - arrived
        )
        self.terminate()

    def commands(self, count: int = 1) -> None:
        self.simulate(count)


if __name__ == "__main__":
    TextAsNumber.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 05af11eb702f
