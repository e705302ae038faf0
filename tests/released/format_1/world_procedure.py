"""Translated from world_procedure.gps (GPSS World)."""

from simpy_gpss import Block, Flow, Model, Transaction, Value, dialects


class WorldProcedure(Model):
    dialect = dialects.WORLD
    deck = "world_procedure.gps"
    runtime_format = 1
    shared: Value

    def setup(self) -> None:
        self.named("PUT")  # World numbers procedures first
        self.named("FUN")  # World numbers procedures first
        self.answer = self.savevalue("ANSWER")
        self.generate(self.generate_1, 1, limit=1, at=1)

    def put(self) -> Value:
        self.shared = 7
        return 0

    def fun(self, n_: Value) -> Value:
        self.put()
        return self.shared + self.xact.number

    def generate_1(self, xact: Transaction) -> Flow:
        xact.save(self.answer, self.fun(5), at=2)
        return xact.terminate(1, at=3)

    def commands(self, count: float = 1) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 3),
        Block(2, "SAVEVALUE", 4, method=generate_1),
        Block(3, "TERMINATE", 5),
    )


if __name__ == "__main__":
    WorldProcedure.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 9b2c0931736e
