"""Translated from handed_on.gps (GPSS/H).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

import simpy
from simpy_gpss import dialects, plain


class HandedOn(plain.Model):
    dialect = dialects.H
    deck = "handed_on.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.rn1 = self.rn(1)
        self.line = self.queue("LINE", number=1)
        self.desk: simpy.Resource = self.facility("DESK", number=1)
        self.env.process(self.line_job_arrivals())
        self.env.process(self.line_job_2_arrivals())

    def line_job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(10, 28))
            self.env.process(self.line_job())

    def line_job(self) -> plain.Process:
        place = self.line.join()
        desk_request = self.desk.request()
        yield desk_request
        yield from self.serve(place, desk_request)

    def line_job_2_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(14, 32))
            self.env.process(self.line_job_2())

    def line_job_2(self) -> plain.Process:
        place = self.line.join()
        desk_request = self.desk.request()
        yield desk_request
        yield self.env.timeout(self.rn1.uniform(1, 3))
        yield from self.serve(place, desk_request)

    def serve(
        self, place: plain.Place | None, desk_request: plain.Request
    ) -> plain.Process:
        yield self.env.timeout(self.rn1.uniform(1, 7))
        self.line.depart(place)
        self.desk.release(desk_request)
        self.terminate()

    def commands(self, count: int = 80) -> None:
        self.simulate(count)


if __name__ == "__main__":
    HandedOn.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 68008002758c
