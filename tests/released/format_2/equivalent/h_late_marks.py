"""Translated from late_marks.gps (GPSS/H).

equivalent to the exact model: single runs differ, but in 21 paired replications (as the
deck runs) each total and average agrees within 5%, or within 1 for a count, 0.01 for a
utilization, 0.02 for a mean content and 0.301 for a waiting time, at 95% confidence.
Maxima, standard deviations, table classes and the state at the end were not judged.
"""

from simpy_gpss import dialects, plain


class LateMarks(plain.Model):
    dialect = dialects.H
    deck = "late_marks.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.stay = self.table("STAY", 5, 5, 8, number=1)
        self.rn1 = self.rn(1)
        self.desk = self.facility("DESK", number=1)
        self.env.process(self.job_arrivals())

    def job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(5, 35))
            while self.desk.count > 0:  # this holds up the next arrival
                yield self.desk.changed
            self.env.process(self.job())

    def job(self) -> plain.Process:
        arrived = self.env.now
        with self.desk.request() as request:
            yield request
            yield self.env.timeout(self.rn1.uniform(4, 8))
        self.stay.record(self.env.now - arrived)
        self.terminate()

    def commands(self, count: int = 500) -> None:
        self.simulate(count)


if __name__ == "__main__":
    LateMarks.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: d743c7297582
