"""Translated from timer_interval.gps (GPSS/H).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

import simpy
from simpy_gpss import dialects, plain


class TimerInterval(plain.Model):
    dialect = dialects.H
    deck = "timer_interval.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.rn1 = self.rn(1)
        self.line = self.queue("LINE", number=1)
        self.desk: simpy.Resource = self.facility("DESK", number=1)
        self.served = self.savevalue("SERVED", number=1)
        self.sums = self.savevalue("SUMS", number=2)
        self.env.process(self.job_arrivals())
        self.end_after(480, self.at_the_end)

    def job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(4, 16))
            self.env.process(self.job())

    def job(self) -> plain.Process:
        place = self.line.join()
        with self.desk.request() as request:
            yield request
            self.line.depart(place)
            yield self.env.timeout(self.rn1.uniform(2, 12))
        self.served.value += 1

    def at_the_end(self) -> None:
        self.sums.value += 1

    def commands(self, count: int = 1) -> None:
        self.simulate(count)


if __name__ == "__main__":
    TimerInterval.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 5d07f7fe1b4e
