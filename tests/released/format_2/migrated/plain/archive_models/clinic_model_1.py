"""One doctor. The count was typed into the START dialog.

Translated from Model 1.gps (GPSS World).

identical to the exact model: every figure of every entity agrees in one run, for START
100. Other seeds, lengths and parameters were not tried.
"""

import simpy
from simpy_gpss import dialects, plain


class ClinicModel1(plain.Model):
    dialect = dialects.WORLD
    deck = "Model 1.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.rn1 = self.rn(1)
        self.waiting = self.queue("WAITING")
        self.doctor: simpy.Resource = self.facility("DOCTOR")
        self.env.process(self.job_arrivals())

    def job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(5, 15))
            self.env.process(self.job())

    def job(self) -> plain.Process:
        place = self.waiting.join()
        with self.doctor.request() as request:
            yield request
            self.waiting.depart(place)
            yield self.env.timeout(self.rn1.uniform(5, 13))
        self.terminate()

    def commands(self, count: int = 100) -> None:
        self.simulate(count)


if __name__ == "__main__":
    ClinicModel1.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: a6443b64550e
