"""Translated from truncation.gps (IBM GPSS).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import dialects, halfword, plain, whole


class Truncation(plain.Model):
    dialect = dialects.IBM
    deck = "truncation.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.facility_1 = self.facility(1)
        self.xh1 = self.savevalue("XH1", number=halfword(1))
        self.env.process(self.job_arrivals())

    def job_arrivals(self) -> plain.Process:
        yield self.env.timeout(1)
        self.env.process(self.job())

    def job(self) -> plain.Process:
        yield self.facility_1.request()
        yield self.env.timeout(2)
        self.xh1.value = whole(1000 * self.facility_1.utilization)
        self.terminate()

    def commands(self, count: int = 1) -> None:
        self.simulate(count)


if __name__ == "__main__":
    Truncation.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 3bd557a31cbe
