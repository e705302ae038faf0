"""Translated from shared_stream.gps (GPSS World).

equivalent to the exact model: single runs differ, but in 10 paired replications (as the
deck runs) each total and average agrees within 5%, or within 1 for a count, 0.01 for a
utilization, 0.02 for a mean content and 0.246 for a waiting time, at 95% confidence.
Maxima, standard deviations, table classes and the state at the end were not judged.
"""

import simpy
from simpy_gpss import dialects, plain


class SharedStream(plain.Model):
    dialect = dialects.WORLD
    deck = "shared_stream.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.line = self.queue("LINE")
        self.desk: simpy.Resource = self.facility("DESK")
        self.rn1 = self.rn(1)
        self.env.process(self.line_job_arrivals())
        self.env.process(self.job_arrivals())

    def line_job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(10)
            self.env.process(self.line_job())

    def line_job(self) -> plain.Process:
        place = self.line.join()
        with self.desk.request() as request:
            yield request
            self.line.depart(place)
            yield self.env.timeout(self.rn1.uniform(2, 12))
        self.terminate()

    def job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(20)
            self.env.process(self.job())

    def job(self) -> plain.Process:
        yield self.env.timeout(self.rn1.uniform(2, 8))

    def commands(self, count: int = 2000) -> None:
        self.simulate(count)


if __name__ == "__main__":
    SharedStream.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: fa86587d1472
