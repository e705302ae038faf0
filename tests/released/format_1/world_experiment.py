"""Translated from world_experiment.gps (GPSS World)."""

from simpy_gpss import Block, Flow, Model, Transaction, Value, dialects, strings


class WorldExperiment(Model):
    dialect = dialects.WORLD
    deck = "world_experiment.gps"
    runtime_format = 1
    error: Value

    def setup(self, pool: float = 1) -> None:
        self.named("TRY")  # World numbers procedures first
        self.got = self.matrix("GOT", 3, 4)
        self.got_residuals = self.table("GOT_RESIDUALS", None, 0, 1, 3)
        self.pool = self.storage("POOL", pool)
        self.generate(self.generate_1, 10, 9, at=1)

    def try_procedure(self, levels: Value) -> Value:
        level: Value
        turn: Value
        text: Value
        level = 1
        while self.repeat(level <= levels):
            turn = 1
            while self.repeat(turn <= 4):
                self.clear(keep_values=True)
                text = strings.catenate("Pool STORAGE ", level)  # noqa: F841
                self.pool = self.storage("POOL", level)
                self.simulate(10 * turn, report=False)
                self.got[level, turn] = self.pool.mean_content
                turn = turn + 1
            self.show(strings.catenate("level ", level, " done"))
            level = level + 1
        self.error = self.anova(self.got, 2, 1)
        return 0

    def generate_1(self, xact: Transaction) -> Flow:
        yield xact.enter(self.pool, at=2)
        yield xact.advance(15, 5, at=3)
        yield xact.leave(self.pool, at=4)
        return xact.terminate(1, at=5)

    def commands(self) -> None:
        self.try_procedure(3)

    blocks = (
        Block(1, "GENERATE", 5),
        Block(2, "ENTER", 6, method=generate_1),
        Block(3, "ADVANCE", 7),
        Block(4, "LEAVE", 8),
        Block(5, "TERMINATE", 9),
    )


if __name__ == "__main__":
    WorldExperiment.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 0f4a42405e82
