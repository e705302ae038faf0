"""Translated from h_input.gps (GPSS/H)."""

from simpy_gpss import Block, Flow, Model, Transaction, Value, dialects, strings


class HInput(Model):
    dialect = dialects.H
    deck = "h_input.gps"
    runtime_format = 1

    def setup(self) -> None:
        self.n: Value = 0
        self.gap: Value = 0.0
        self.word: Value = ""
        self.files.define("OUT", "OUT.TXT")
        self.savevalue_1 = self.savevalue(1)
        self.generate(self.generate_1, lambda: self.gap, at=1)

    def generate_1(self, xact: Transaction) -> Flow:
        xact.passes(at=2)
        self.put_picture(["AT **.*"], self.clock, file="OUT")
        xact.add(self.savevalue_1, self.n, at=3)
        return xact.terminate(1, at=4)

    def commands(self, count: Value = None) -> Value:
        self.get_list(may_end=True, may_fail=True)
        self.n = self.record.whole(self.n)
        self.gap = self.record.real(self.gap)
        self.word = strings.left(self.record.text(self.word), 3)
        if self.record.ended:  # noqa: SIM114
            pass
        elif self.record.failed:
            pass
        else:
            self.put_string(strings.catenate(self.word))
            self.simulate(count or self.n)
        # DONE
        return None

    blocks = (
        Block(1, "GENERATE", 6),
        Block(2, "BPUTPIC", 7, method=generate_1),
        Block(3, "SAVEVALUE", 9),
        Block(4, "TERMINATE", 10),
    )


if __name__ == "__main__":
    HInput.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 197369a6f485
