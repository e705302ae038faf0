"""Translated from undefined_label.gps (GPSS World)."""

from simpy_gpss import Block, Flow, Model, Transaction, dialects


class UndefinedLabel(Model):
    dialect = dialects.WORLD
    deck = "undefined_label.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.generate(self.generate_1, 10, at=1)

    def generate_1(self, xact: Transaction) -> Flow:
        xact.split(False, self.undefined_label("NOWHERE"), at=2)
        return xact.terminate(1, at=3)

    def commands(self, count: int = 3) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 1),
        Block(2, "SPLIT", 2, method=generate_1),
        Block(3, "TERMINATE", 3),
    )


if __name__ == "__main__":
    UndefinedLabel.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 2a345f2aa140
