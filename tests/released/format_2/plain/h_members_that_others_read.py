"""Translated from members_that_others_read.gps (GPSS/H).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from dataclasses import dataclass

from simpy_gpss import dialects, plain


@dataclass
class Member:
    """What others read of a process while it waits on a chain."""

    size: float


class MembersThatOthersRead(plain.Model):
    dialect = dialects.H
    deck = "members_that_others_read.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.rn1 = self.rn(1)
        self.rn2 = self.rn(2)
        self.pile = self.chain("PILE", number=1)
        self.env.process(self.pile_job_arrivals())
        self.env.process(self.pile_job_2_arrivals())

    def pile_job_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(1, 5))
            self.env.process(self.pile_job())

    def pile_job(self) -> plain.Process:
        size = self.rn2.per_mille() % 3
        yield self.pile.link(Member(size))

    def pile_job_2_arrivals(self) -> plain.Process:
        while True:
            yield self.env.timeout(self.rn1.uniform(1, 13))
            self.env.process(self.pile_job_2())

    def pile_job_2(self) -> plain.Process:
        yield from ()  # a process, though it never waits
        self.pile.unlink(where=lambda member: member.size == 1)
        self.terminate()

    def commands(self, count: int = 300) -> None:
        self.simulate(count)


if __name__ == "__main__":
    MembersThatOthersRead.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: f9f88d39c533
