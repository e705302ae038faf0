"""Translated from crossing.gps (GPSS World).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

import simpy
from simpy_gpss import dialects, plain


class Crossing(plain.Model):
    dialect = dialects.WORLD
    deck = "crossing.gps"
    runtime_format = 2

    def setup(self, hall: int = 3) -> None:
        self.hall: simpy.Resource = self.storage("HALL", hall)
        self.rn1 = self.rn(1)
        self.desk: simpy.Resource = self.facility("DESK")
        self.env.process(self.job_arrivals())

    def job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(1, 13))
            self.env.process(self.job())

    def job(self) -> plain.Process:
        hall_request = self.hall.request()
        yield hall_request
        yield self.env.timeout(self.rn1.uniform(1, 7))
        desk_request = self.desk.request()
        yield desk_request
        self.hall.release(hall_request)
        yield self.env.timeout(self.rn1.uniform(1, 11))
        self.desk.release(desk_request)
        self.terminate()

    def commands(self, count: int = 300) -> None:
        self.simulate(count)


if __name__ == "__main__":
    Crossing.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 48588502d1d1
