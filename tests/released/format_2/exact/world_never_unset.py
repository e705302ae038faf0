"""Translated from never_unset.gps (GPSS World)."""

from simpy_gpss import Block, Flow, Model, Transaction, Truncated, Value, dialects


class NeverUnset(Model):
    dialect = dialects.WORLD
    deck = "never_unset.gps"
    runtime_format = 2

    def setup(self, crew: Truncated = 2.5) -> None:
        self.named("FUN")  # World numbers procedures first
        self.crew = self.storage("CREW", crew)
        self.savevalue_1 = self.savevalue(1)
        self.generate(self.to_out, 5, 2, at=1)

    def fun(self, arg: Value) -> Value:
        unset: Value = None
        if arg > 99:
            return unset
        return arg + 1

    def to_out(self, xact: Transaction) -> Flow:
        yield xact.save(self.savevalue_1, self.fun(self.savevalue_1.value), at=2)
        return xact.terminate(1, at=3)  # OUT

    def commands(self, count: int = 10) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 3),
        Block(2, "SAVEVALUE", 4, method=to_out),
        Block(3, "TERMINATE", 5, "OUT"),
    )


if __name__ == "__main__":
    NeverUnset.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: f976095f57f9
