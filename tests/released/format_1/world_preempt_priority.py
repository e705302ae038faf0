"""Translated from world_preempt_priority.gps (GPSS World)."""

from simpy_gpss import Block, Flow, Model, Transaction, dialects


# Priority preemption is strict; the victim can be redirected.
class WorldPreemptPriority(Model):
    dialect = dialects.WORLD
    deck = "world_preempt_priority.gps"
    runtime_format = 1

    def setup(self) -> None:
        self.cpu = self.facility("CPU")
        self.rest = self.savevalue("REST")
        self.peer = self.savevalue("PEER")
        self.generate(self.generate_1, 1, limit=1, at=1)
        self.generate(self.generate_8, 2, limit=1, at=8)
        self.generate(self.generate_13, 4, limit=1, priority=1, at=13)

    def generate_1(self, xact: Transaction) -> Flow:
        yield xact.seize(self.cpu, at=2)
        yield xact.advance(10, at=3)
        yield xact.release(self.cpu, at=4)
        return xact.terminate(at=5)

    def out(self, xact: Transaction) -> Flow:
        xact.save(self.rest, xact.p[1], at=6)
        return xact.terminate(at=7)

    def generate_8(self, xact: Transaction) -> Flow:
        yield xact.preempt(self.cpu, by_priority=True, at=9)
        xact.save(self.peer, self.clock, at=10)
        yield xact.release(self.cpu, at=11)
        return xact.terminate(1, at=12)

    def generate_13(self, xact: Transaction) -> Flow:
        yield xact.preempt(
            self.cpu,
            by_priority=True,
            victim_to=self.out,
            time_left_in=1,
            remove=True,
            at=14,
        )
        yield xact.advance(2, at=15)
        yield xact.release(self.cpu, at=16)
        return xact.terminate(at=17)

    def commands(self, count: float = 1) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 2),
        Block(2, "SEIZE", 3, method=generate_1),
        Block(3, "ADVANCE", 4),
        Block(4, "RELEASE", 5),
        Block(5, "TERMINATE", 6),
        Block(6, "SAVEVALUE", 7, "OUT", method=out),
        Block(7, "TERMINATE", 8),
        Block(8, "GENERATE", 9),
        Block(9, "PREEMPT", 10, method=generate_8),
        Block(10, "SAVEVALUE", 11),
        Block(11, "RETURN", 12),
        Block(12, "TERMINATE", 13),
        Block(13, "GENERATE", 14),
        Block(14, "PREEMPT", 15, method=generate_13),
        Block(15, "ADVANCE", 16),
        Block(16, "RETURN", 17),
        Block(17, "TERMINATE", 18),
    )


if __name__ == "__main__":
    WorldPreemptPriority.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 33ce53cd9010
