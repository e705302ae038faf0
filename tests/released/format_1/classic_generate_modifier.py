"""Translated from classic_generate_modifier.gps (classic GPSS)."""

from simpy_gpss import Block, Flow, Model, Savevalue, Transaction, dialects, whole


# Each interval is truncated by itself: four times 7, not 30 and not 24.
class ClassicGenerateModifier(Model):
    dialect = dialects.CLASSIC
    deck = "classic_generate_modifier.gps"
    runtime_format = 1

    def setup(self, load: float = 2) -> None:
        self.ramp = self.continuous("RAMP", lambda: self.load.value, [(0, 0), (8, 10)])
        self.load: Savevalue = self.savevalue("LOAD", load)
        self.generate(self.generate_1, lambda: whole(3 * self.ramp()), at=1)

    def generate_1(self, xact: Transaction) -> Flow:
        return xact.terminate(1, at=2)

    def commands(self, count: float = 4) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 5),
        Block(2, "TERMINATE", 6, method=generate_1),
    )


if __name__ == "__main__":
    ClassicGenerateModifier.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 6125e0762fc1
