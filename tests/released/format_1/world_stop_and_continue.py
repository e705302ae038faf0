"""Translated from world_stop_and_continue.gps (GPSS World)."""

from simpy_gpss import Block, Flow, Model, Transaction, dialects


class WorldStopAndContinue(Model):
    dialect = dialects.WORLD
    deck = "world_stop_and_continue.gps"
    runtime_format = 1

    def setup(self) -> None:
        self.generate(self.generate_1, 2, at=1)

    def generate_1(self, xact: Transaction) -> Flow:
        xact.mark(at=2)
        yield xact.checkpoint(3)  # LAST
        return xact.terminate(1, at=3)

    def commands(self, count: float = 9) -> None:
        self.stop(transaction=2, block=self.named("LAST"))
        self.simulate(3)
        self.report()
        self.resume()
        self.halt()
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 1),
        Block(2, "MARK", 2, method=generate_1),
        Block(3, "TERMINATE", 3, "LAST"),
    )


if __name__ == "__main__":
    WorldStopAndContinue.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 68b9bf5011af
