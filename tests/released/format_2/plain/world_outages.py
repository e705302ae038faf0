"""Translated from outages.gps (GPSS World).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import dialects, plain


class Outages(plain.Model):
    dialect = dialects.WORLD
    deck = "outages.gps"
    runtime_format = 2

    def setup(self, crew: int = 4, hall: int = 2) -> None:
        self.crew = self.pool("CREW", crew)
        self.hall = self.storage("HALL", hall)
        self.rn1 = self.rn(1)
        self.desk = self.facility("DESK")
        self.env.process(self.job_arrivals())
        self.env.process(self.desk_job_arrivals())

    def job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(4, 16))
            self.env.process(self.job())

    def job(self) -> plain.Process:
        while not (self.desk.free or self.crew.fits(2)):
            yield self.desk.changed | self.crew.changed
        if self.desk.free:
            with self.desk.request() as request:
                yield request
                yield from self.work(self.rn1.uniform(7, 17))
        else:
            yield self.crew.get(2)
            yield self.env.timeout(self.rn1.uniform(11, 29))
            self.crew.put(2)
        if self.hall.fits():
            with self.hall.request() as request:
                yield request
                yield self.env.timeout(self.rn1.uniform(10, 20))
        self.terminate()

    def desk_job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(70, 110))
            self.env.process(self.desk_job())

    def desk_job(self) -> plain.Process:
        self.desk.close()
        self.crew.available = False
        yield self.env.timeout(self.rn1.uniform(8, 14))
        self.desk.available = True
        self.crew.available = True
        yield self.env.timeout(self.rn1.uniform(17, 23))
        self.desk.available = False
        self.hall.available = False
        yield self.env.timeout(self.rn1.uniform(6, 12))
        self.desk.available = True
        self.hall.available = True

    def commands(self, count: int = 150) -> None:
        self.simulate(count)


if __name__ == "__main__":
    Outages.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 9150b8c52b40
