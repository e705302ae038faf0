"""Translated from named_numbers.gps (GPSS/H).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import dialects, plain, ratio, whole


class NamedNumbers(plain.Model):
    dialect = dialects.H
    deck = "named_numbers.gps"
    runtime_format = 2

    def setup(self, crew: int = 2) -> None:
        self.crew = self.storage("CREW", crew, number=1)
        self.stay = self.table("STAY", 5, 5, 4, number=1)
        self.rn1 = self.rn(1)
        self.line = self.queue("LINE", number=1)
        self.desk = self.facility("DESK", number=1)
        self.rn2 = self.rn(2)
        self.door = self.switch("DOOR", number=1)
        self.savevalue_1 = self.savevalue(1)
        self.savevalue_2 = self.savevalue(2)
        self.savevalue_3 = self.savevalue(3)
        self.savevalue_4 = self.savevalue(4)
        self.savevalue_5 = self.savevalue(5)
        self.savevalue_6 = self.savevalue(6)
        self.bench = self.chain("BENCH", number=1)
        self.savevalue_7 = self.savevalue(7)
        self.savevalue_8 = self.savevalue(8)
        self.env.process(self.job_arrivals())

    def job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(5, 13))
            self.env.process(self.job())

    def job(self) -> plain.Process:
        arrived = self.env.now
        place = self.line.join()
        with self.desk.request() as request:
            yield request
            self.line.depart(place)
            with self.crew.request() as crew_request:
                yield crew_request
                yield self.env.timeout(self.rn2.rvtri(1, 4, 9))
        self.door.value = not self.door.value
        self.stay.record(self.env.now - arrived)
        self.savevalue_1.value = self.desk.number
        self.savevalue_2.value = self.line.number
        self.savevalue_3.value = self.crew.number
        self.savevalue_4.value = self.stay.number
        self.savevalue_5.value = self.door.number
        self.savevalue_6.value = self.bench.number
        self.savevalue_7.value = whole(
            ratio(self.rn2.normal(50, 5), self.savevalue_1.value)
        )
        p1 = 2
        self.savevalue_8.value += self.rn(p1).per_mille()
        if not self.bench.claim():
            yield self.bench.link()
        self.bench.unlink(1)
        self.terminate()

    def commands(self, count: int = 40) -> None:
        self.simulate(count)


if __name__ == "__main__":
    NamedNumbers.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: a29ed626ab0f
