"""Translated from world_availability.gps (GPSS World)."""

from simpy_gpss import Block, Flow, Model, Transaction, dialects


class WorldAvailability(Model):
    dialect = dialects.WORLD
    deck = "world_availability.gps"
    runtime_format = 1

    def setup(self, pool: float = 2) -> None:
        self.pool = self.storage("POOL", pool)
        self.desk = self.facility("DESK")
        self.savevalue_1 = self.savevalue(1)
        self.generate(self.generate_1, 4, 2, at=1)
        self.generate(self.generate_10, 17, at=10)

    def generate_1(self, xact: Transaction) -> Flow:
        yield xact.enter(self.pool, at=2)
        yield xact.leave(self.pool, at=3)
        yield xact.seize(self.desk, at=4)
        yield xact.advance(3, 2, at=5)
        yield xact.release(self.desk, at=6)
        return xact.terminate(1, at=7)

    def away(self, xact: Transaction) -> Flow:
        xact.add(self.savevalue_1, 1, at=8)
        return xact.terminate(at=9)

    def generate_10(self, xact: Transaction) -> Flow:
        yield xact.make_unavailable(self.pool, at=11)
        yield xact.make_unavailable(
            self.desk,
            owner="CO",
            preempted="RE",
            preempted_to=self.away,
            waiting="RE",
            waiting_to=self.away,
            at=12,
        )
        yield xact.advance(5, at=13)
        yield xact.make_available(self.desk, at=14)
        yield xact.make_available(self.pool, at=15)
        return xact.terminate(at=16)

    def commands(self, count: float = 30) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 2),
        Block(2, "ENTER", 3, method=generate_1),
        Block(3, "LEAVE", 4),
        Block(4, "SEIZE", 5),
        Block(5, "ADVANCE", 6),
        Block(6, "RELEASE", 7),
        Block(7, "TERMINATE", 8),
        Block(8, "SAVEVALUE", 9, "AWAY", method=away),
        Block(9, "TERMINATE", 10),
        Block(10, "GENERATE", 11),
        Block(11, "SUNAVAIL", 12, method=generate_10),
        Block(12, "FUNAVAIL", 13),
        Block(13, "ADVANCE", 14),
        Block(14, "FAVAIL", 15),
        Block(15, "SAVAIL", 16),
        Block(16, "TERMINATE", 17),
    )


if __name__ == "__main__":
    WorldAvailability.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 4f4b0fc2e8c4
