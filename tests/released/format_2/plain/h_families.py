"""Translated from families.gps (GPSS/H).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import dialects, plain


class Families(plain.Model):
    dialect = dialects.H
    deck = "families.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.rn1 = self.rn(1)
        self.savevalue_1 = self.savevalue(1)
        self.env.process(self.left_job_arrivals())
        self.env.process(self.job_arrivals())

    def left_job_arrivals(self) -> plain.Process:
        while True:
            yield self.timeout(self.rn1.uniform(11, 29), priority=2)
            self.env.process(self.left_job())

    def left_job(self) -> plain.Process:
        family = plain.Family(self)
        p1: float = 0
        p1 += 1
        for n in range(1, 3):
            self.env.process(self.part(family, p1 + n))
        yield self.timeout(self.rn1.uniform(2, 8), priority=2)
        yield family.match("LEFT", "RIGHT", priority=2)
        yield from self.meet(family)

    def part(self, family: plain.Family, p1: float) -> plain.Process:
        if p1 != 2:
            yield self.timeout(self.rn1.uniform(3, 15), priority=2)
            yield from self.meet(family)
            return
        yield self.timeout(self.rn1.uniform(2, 10), priority=2)
        yield family.match("RIGHT", "LEFT", priority=2)
        yield from self.meet(family)

    def meet(self, family: plain.Family) -> plain.Process:
        yield family.gather("MEET", 3, priority=2)
        yield self.timeout(self.rn1.uniform(1, 7), priority=2)
        if not (yield family.assemble("assemble", 3, priority=2)):
            return
        self.terminate()

    def job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(24, 42))
            self.env.process(self.job())

    def job(self) -> plain.Process:
        yield from ()  # a process, though it never waits
        self.savevalue_1.value += 1

    def commands(self, count: int = 60) -> None:
        self.simulate(count)


if __name__ == "__main__":
    Families.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: c1ebb561bf06
