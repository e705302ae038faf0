"""Translated from undefined_procedure.gps (GPSS World)."""

from simpy_gpss import Block, Flow, Model, Transaction, Value, dialects


class UndefinedProcedure(Model):
    dialect = dialects.WORLD
    deck = "undefined_procedure.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.variable("SPARE", self.spare)
        self.generate(self.generate_1, 1, at=1)

    def spare(self) -> Value:
        return self.undefined_procedure("FIT")

    def generate_1(self, xact: Transaction) -> Flow:
        yield xact.advance(2, at=2)
        return xact.terminate(1, at=3)

    def commands(self, count: int = 1) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 2),
        Block(2, "ADVANCE", 3, method=generate_1),
        Block(3, "TERMINATE", 4),
    )


if __name__ == "__main__":
    UndefinedProcedure.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: c1acd4733287
