"""The oven on Friday. Each batch reads its baking time.
dialect: world

Translated from oven.gps (GPSS World).
"""

from simpy_gpss import Block, Flow, Model, Transaction, dialects, number


class FridayOven(Model):
    dialect = dialects.WORLD
    deck = "oven.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.oven = self.facility("OVEN")
        self.generate(self.to_oven, 30, at=1)

    def to_oven(self, xact: Transaction) -> Flow:
        xact.open("times.txt", stream=1, at=2)
        xact.read("MINUTES", stream=1, at=3)
        yield xact.seize(self.oven, at=4)
        yield xact.advance(number(xact.p["MINUTES"]), at=5)
        yield xact.release(self.oven, at=6)
        return xact.terminate(1, at=7)

    def commands(self, count: int = 3) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 3),
        Block(2, "OPEN", 4, method=to_oven),
        Block(3, "READ", 5),
        Block(4, "SEIZE", 6),
        Block(5, "ADVANCE", 7),
        Block(6, "RELEASE", 8),
        Block(7, "TERMINATE", 9),
    )


if __name__ == "__main__":
    FridayOven.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: b11785dbf570
