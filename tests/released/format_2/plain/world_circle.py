"""Translated from circle.gps (GPSS World).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import dialects, plain


class Circle(plain.Model):
    dialect = dialects.WORLD
    deck = "circle.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.rn1 = self.rn(1)
        self.savevalue_1 = self.savevalue(1)
        self.savevalue_2 = self.savevalue(2)
        self.env.process(self.job_arrivals())
        self.env.process(self.mill_job_arrivals())
        self.env.process(self.bore_job_arrivals())

    def job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(21, 39))
            self.env.process(plain.follow(self.job()))

    def job(self) -> plain.Process:
        yield from ()  # a process, though it never waits
        if self.rn1.chance(0.5):
            return self.bore()
        return self.mill()

    def mill(self) -> plain.Process:
        yield self.env.timeout(self.rn1.uniform(1, 5))
        self.savevalue_1.value += 1
        if self.rn1.chance(0.7):
            return self.bore()
        self.terminate()

    def bore(self) -> plain.Process:
        yield self.env.timeout(self.rn1.uniform(2, 6))
        self.savevalue_2.value += 1
        if self.rn1.chance(0.7):
            return self.mill()
        self.terminate()

    def mill_job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(38, 56))
            self.env.process(plain.follow(self.mill_job()))

    def mill_job(self) -> plain.Process:
        return self.mill()

    def bore_job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(44, 62))
            self.env.process(plain.follow(self.bore_job()))

    def bore_job(self) -> plain.Process:
        return self.bore()

    def commands(self, count: int = 80) -> None:
        self.simulate(count)


if __name__ == "__main__":
    Circle.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: b385256598d7
