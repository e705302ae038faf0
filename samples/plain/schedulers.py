"""Where World's chains and the scan part. Run it as world, and as h.
dialect: h
A regular gives the desk back and asks for it again at once.

Translated from schedulers.gps (GPSS/H).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import dialects, plain, whole


class Schedulers(plain.Model):
    dialect = dialects.H
    deck = "schedulers.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.desk = self.facility("DESK", number=1)
        self.served = self.savevalue("SERVED", number=1)
        self.env.process(self.desk_job_arrivals())
        self.env.process(self.visitors_come_arrivals())

    def desk_job_arrivals(self) -> plain.Process:
        yield self.env.timeout(1)
        self.env.process(self.desk_job())

    def desk_job(self) -> plain.Process:
        with self.desk.request() as request:
            yield request
            yield self.env.timeout(5)
        with self.desk.request() as request:  # in a scan the regular gets it back
            yield request
            yield self.env.timeout(5)

    # Visitors come every two minutes. In a scan, one who waits holds up the next.
    def visitors_come_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(2)
            while self.desk.count > 0:  # this holds up the next arrival
                yield self.desk.changed
            self.env.process(self.visitors_come())

    def visitors_come(self) -> plain.Process:
        with self.desk.request() as request:
            yield request
            self.served.value = whole(self.env.now)
        self.terminate()

    def commands(self, count: int = 1) -> None:
        self.simulate(count)


if __name__ == "__main__":
    Schedulers.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 37dd5f54ad8d
