"""Translated from interrupted.gps (GPSS World).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import dialects, plain


class Interrupted(plain.Model):
    dialect = dialects.WORLD
    deck = "interrupted.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.rn1 = self.rn(1)
        self.desk = self.facility("DESK")
        self.in_work = self.counter(resets=False)
        self.env.process(self.desk_job_arrivals())
        self.env.process(self.desk_job_2_arrivals())

    def desk_job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(11, 29))
            self.env.process(self.desk_job())

    def desk_job(self) -> plain.Process:
        with self.desk.request() as request:
            yield request
            self.in_work.value += 1
            yield from self.work(self.rn1.uniform(4, 14))
        self.in_work.value -= 1
        self.terminate()

    def desk_job_2_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(30, 70))
            self.env.process(self.desk_job_2())

    def desk_job_2(self) -> plain.Process:
        yield self.env.timeout(1)
        while self.in_work.value != 1:
            yield self.in_work.changed
        with self.desk.request(interrupt=True) as request:
            yield request
            yield from self.work(self.rn1.uniform(2, 8))

    def commands(self, count: int = 60) -> None:
        self.simulate(count)


if __name__ == "__main__":
    Interrupted.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 2aa66e3e0e65
