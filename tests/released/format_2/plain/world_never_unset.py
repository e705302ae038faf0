"""Translated from never_unset.gps (GPSS World).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

import simpy
from simpy_gpss import Truncated, Value, dialects, plain


class NeverUnset(plain.Model):
    dialect = dialects.WORLD
    deck = "never_unset.gps"
    runtime_format = 2

    def setup(self, crew: Truncated = 2.5) -> None:
        self.crew: simpy.Resource = self.storage("CREW", crew)
        self.rn1 = self.rn(1)
        self.savevalue_1 = self.savevalue(1)
        self.env.process(self.job_arrivals())

    def fun(self, arg: Value) -> Value:
        unset: Value = None
        if arg > 99:
            return unset
        return arg + 1

    def job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(3, 7))
            self.env.process(self.job())

    def job(self) -> plain.Process:
        yield from ()  # a process, though it never waits
        self.savevalue_1.value = self.fun(self.savevalue_1.value)
        self.terminate()

    def commands(self, count: int = 10) -> None:
        self.simulate(count)


if __name__ == "__main__":
    NeverUnset.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 0fc5f19dc515
