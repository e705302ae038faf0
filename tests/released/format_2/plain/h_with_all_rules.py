"""Translated from with_all_rules.gps (GPSS/H).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import dialects, plain


class WithAllRules(plain.Model):
    dialect = dialects.H
    deck = "with_all_rules.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.rn1 = self.rn(1)
        self.line = self.queue("LINE", number=1)
        self.desk = self.facility("DESK", number=1)
        self.idle = self.savevalue("IDLE", number=1)
        self.wait = self.queue("WAIT", number=2)
        self.env.process(self.in_job_arrivals())
        self.env.process(self.in_job_2_arrivals())
        self.env.process(self.wait_job_arrivals())
        self.end_after(300)

    def in_job_arrivals(self) -> plain.Process:
        while True:
            yield self.timeout(self.rn1.uniform(2, 6), priority=1)
            self.env.process(self.in_job())

    def in_job(self) -> plain.Process:
        priority = 1
        yield from self.at_in(priority)

    def in_job_2_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(3, 9))
            self.env.process(self.in_job_2())

    def in_job_2(self) -> plain.Process:
        priority = 0
        yield from self.at_in(priority)

    def at_in(self, priority: float) -> plain.Process:
        line_place = self.line.join()
        with self.desk.request(priority=-priority) as request:
            yield request
            self.line.depart(line_place)
            yield self.timeout(self.rn1.uniform(1, 3), priority=priority)
        if self.desk.count > 0:
            return
        self.idle.value += 1

    def wait_job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(3, 7))
            self.env.process(self.wait_job())

    def wait_job(self) -> plain.Process:
        yield self.env.timeout(self.rn1.uniform(1, 3))
        wait_place = self.wait.join()
        while self.idle.value <= 2:
            yield self.idle.changed
            yield self.env.timeout(0)  # higher priorities look first
        self.idle.value -= 2
        self.wait.depart(wait_place)

    def commands(self, count: int = 1) -> None:
        self.simulate(count)


if __name__ == "__main__":
    WithAllRules.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 95e5f6e7d970
