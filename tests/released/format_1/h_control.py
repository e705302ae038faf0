"""Translated from h_control.gps (GPSS/H)."""

from simpy_gpss import (
    Block,
    Flow,
    Model,
    Transaction,
    Value,
    dialects,
    number,
    strings,
    whole,
)


class HControl(Model):
    dialect = dialects.H
    deck = "h_control.gps"
    runtime_format = 1

    def setup(self) -> None:
        self.i: Value = 0
        self.seen = self.array(3, 0)
        self.sum: Value = 0.0
        self.word: Value = ""
        self.generate(self.generate_1, lambda: self.i + 1, at=1)

    def generate_1(self, xact: Transaction) -> Flow:
        xact.passes(at=2)
        self.seen[self.i] = whole(self.clock)
        return xact.terminate(1, at=3)

    def commands(self, count: float = 2) -> None:
        for self.i in self.counting(1, 3):  # noqa: B020
            self.clear()
            self.simulate(count, report=False)
            if self.i == 1:
                self.word = strings.left("first", 3)
            elif self.i == 2 and number(self.word) == number("fir"):
                self.sum = self.sum + 0.125
            else:
                self.put_string("last; really")
        self.put_picture(
            ["0***** *.** *", "* * *****"],
            self.word,
            self.sum,
            2.5,
            *[
                value
                for self.i in self.counting(1, 3)
                for value in [self.seen[self.i] * 100]
            ],
        )

    blocks = (
        Block(1, "GENERATE", 5),
        Block(2, "BLET", 6, method=generate_1),
        Block(3, "TERMINATE", 7),
    )


if __name__ == "__main__":
    HControl.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 9a9d561ac1b9
