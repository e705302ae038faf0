"""Ships share two berths and one tug. Times are hours.

Translated from Model 1.gps (GPSS World).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

import simpy
from simpy_gpss import dialects, plain


class Deck2009HarbourModel1(plain.Model):
    dialect = dialects.WORLD
    deck = "Model 1.gps"
    runtime_format = 2

    def setup(self, berths: int = 2) -> None:
        self.berths: simpy.Resource = self.storage("BERTHS", berths)
        self.rn1 = self.rn(1)
        self.roads = self.queue("ROADS")
        self.tug: simpy.Resource = self.facility("TUG")
        self.env.process(self.job_arrivals())

    def job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(5, 13))
            self.env.process(self.job())

    def job(self) -> plain.Process:
        place = self.roads.join()
        with self.berths.request() as request:
            yield request
            self.roads.depart(place)
            with self.tug.request() as tug_request:
                yield tug_request
                yield self.env.timeout(self.rn1.uniform(1, 3))
            yield self.env.timeout(self.rn1.uniform(8, 20))  # unloading
        self.terminate()

    def commands(self, count: int = 200) -> None:
        self.simulate(count)


if __name__ == "__main__":
    Deck2009HarbourModel1.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 2325e29a8089
