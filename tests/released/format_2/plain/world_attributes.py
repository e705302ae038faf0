"""Translated from attributes.gps (GPSS World).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import dialects, plain


class Attributes(plain.Model):
    dialect = dialects.WORLD
    deck = "attributes.gps"
    runtime_format = 2

    def setup(self, crew: int = 5, hall: int = 3) -> None:
        self.ramp = self.continuous("RAMP", self.rn(3), [(0, 0.5), (1, 1.5)])
        self.slope = self.continuous("SLOPE", self.rn(4), [(0, 0.5), (1, 1.5)])
        self.crew = self.pool("CREW", crew)
        self.hall = self.storage("HALL", hall)
        self.stay = self.table("STAY", 5, 5, 8)
        self.waits = self.table("WAITS", 0, 2, 6, queue=self.queue("LINE"))
        self.rn1 = self.rn(1)
        self.line = self.queue("LINE")
        self.desk = self.facility("DESK")
        self.bench = self.chain("BENCH")
        self.savevalue_1 = self.savevalue(1)
        self.savevalue_2 = self.savevalue(2)
        self.savevalue_3 = self.savevalue(3)
        self.savevalue_4 = self.savevalue(4)
        self.savevalue_5 = self.savevalue(5)
        self.savevalue_6 = self.savevalue(6)
        self.savevalue_7 = self.savevalue(7)
        self.savevalue_8 = self.savevalue(8)
        self.savevalue_9 = self.savevalue(9)
        self.savevalue_10 = self.savevalue(10)
        self.savevalue_11 = self.savevalue(11)
        self.savevalue_12 = self.savevalue(12)
        self.savevalue_13 = self.savevalue(13)
        self.savevalue_14 = self.savevalue(14)
        self.savevalue_15 = self.savevalue(15)
        self.savevalue_16 = self.savevalue(16)
        self.savevalue_17 = self.savevalue(17)
        self.savevalue_18 = self.savevalue(18)
        self.savevalue_19 = self.savevalue(19)
        self.savevalue_20 = self.savevalue(20)
        self.savevalue_21 = self.savevalue(21)
        self.savevalue_22 = self.savevalue(22)
        self.savevalue_23 = self.savevalue(23)
        self.savevalue_24 = self.savevalue(24)
        self.savevalue_25 = self.savevalue(25)
        self.savevalue_26 = self.savevalue(26)
        self.savevalue_27 = self.savevalue(27)
        self.savevalue_28 = self.savevalue(28)
        self.savevalue_29 = self.savevalue(29)
        self.savevalue_30 = self.savevalue(30)
        self.savevalue_31 = self.savevalue(31)
        self.savevalue_32 = self.savevalue(32)
        self.savevalue_33 = self.savevalue(33)
        self.savevalue_34 = self.savevalue(34)
        self.savevalue_35 = self.savevalue(35)
        self.savevalue_36 = self.savevalue(36)
        self.savevalue_37 = self.savevalue(37)
        self.savevalue_38 = self.savevalue(38)
        self.savevalue_39 = self.savevalue(39)
        self.savevalue_40 = self.savevalue(40)
        self.savevalue_41 = self.savevalue(41)
        self.savevalue_42 = self.savevalue(42)
        self.savevalue_43 = self.savevalue(43)
        self.rn2 = self.rn(2)
        self.in_serve = self.counter(resets=False)
        self.env.process(self.line_job_arrivals())
        self.env.process(self.bench_job_arrivals())
        self.end_after(400, self.at_the_end)

    def line_job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(3, 15))
            self.env.process(self.line_job())

    def line_job(self) -> plain.Process:
        arrived = self.env.now
        place = self.line.join(2)
        with self.hall.request() as request:
            yield request
            with self.desk.request() as desk_request:
                yield desk_request
                self.line.depart(place, 2)
                self.in_serve.value += 1
                yield self.env.timeout(6 * self.ramp())
            self.in_serve.value -= 1
            yield self.crew.get(2)
            yield self.env.timeout(13 * self.slope())
            self.crew.put(2)
        self.stay.record(self.env.now - arrived, 2)
        yield self.bench.link()

    def bench_job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(21.7)
            self.env.process(self.bench_job())

    def bench_job(self) -> plain.Process:
        yield from ()  # a process, though it never waits
        self.bench.unlink(2)

    def at_the_end(self) -> None:
        self.savevalue_1.value = self.desk.count > 0
        self.savevalue_2.value = self.desk.preempted
        self.savevalue_3.value = self.desk.available
        self.savevalue_4.value = self.desk.entries
        self.savevalue_5.value = self.desk.mean_time
        self.savevalue_6.value = 1000 * self.desk.utilization
        self.savevalue_7.value = self.crew.content
        self.savevalue_8.value = self.crew.remaining
        self.savevalue_9.value = self.crew.empty
        self.savevalue_10.value = self.crew.full
        self.savevalue_11.value = self.crew.available
        self.savevalue_12.value = self.crew.entries
        self.savevalue_13.value = self.crew.max
        self.savevalue_14.value = self.crew.mean_content
        self.savevalue_15.value = self.crew.mean_time
        self.savevalue_16.value = 1000 * self.crew.utilization
        self.savevalue_17.value = self.hall.count
        self.savevalue_18.value = self.hall.capacity - self.hall.count
        self.savevalue_19.value = self.hall.available
        self.savevalue_20.value = self.hall.entries
        self.savevalue_21.value = self.hall.max
        self.savevalue_22.value = self.hall.mean_content
        self.savevalue_23.value = self.hall.mean_time
        self.savevalue_24.value = 1000 * self.hall.utilization
        self.savevalue_25.value = self.line.content
        self.savevalue_26.value = self.line.max
        self.savevalue_27.value = self.line.entries
        self.savevalue_28.value = self.line.zero_entries
        self.savevalue_29.value = self.line.mean_content
        self.savevalue_30.value = self.line.mean_time
        self.savevalue_31.value = self.line.mean_nonzero_time
        self.savevalue_32.value = self.bench.content
        self.savevalue_33.value = self.bench.max
        self.savevalue_34.value = self.bench.entries
        self.savevalue_35.value = self.bench.mean_content
        self.savevalue_36.value = self.bench.mean_time
        self.savevalue_37.value = self.stay.mean
        self.savevalue_38.value = self.stay.count
        self.savevalue_39.value = self.stay.std
        self.savevalue_40.value = self.relative_clock
        self.savevalue_41.value = self.env.now
        self.savevalue_42.value = self.in_serve.value
        self.savevalue_43.value = self.rn2.per_mille()

    def commands(self, count: int = 2) -> None:
        self.simulate(1, report=False)
        self.reset()
        self.simulate(count)


if __name__ == "__main__":
    Attributes.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 06b817ecc19e
