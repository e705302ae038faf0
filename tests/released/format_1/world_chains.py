"""Translated from world_chains.gps (GPSS World)."""

from simpy_gpss import Block, Flow, Model, Transaction, Value, dialects, remainder


class WorldChains(Model):
    dialect = dialects.WORLD
    deck = "world_chains.gps"
    runtime_format = 1

    def setup(self) -> None:
        self.variable("ODD", self.odd)
        self.rn1 = self.rn(1)
        self.up = self.chain("UP")
        self.dn = self.chain("DN")
        self.savevalue_1 = self.savevalue(1)
        self.generate(self.generate_1, 2, 1, at=1)
        self.generate(self.generate_8, 7, at=8)

    def odd(self) -> Value:
        return remainder(self.xact.p[1], 2) != 0

    def generate_1(self, xact: Transaction) -> Flow:
        xact.assign(1, self.rn1.per_mille() % 9, at=2)
        if not xact.chance(0.5, at=3):
            return xact.link(self.up, ascending=1, at=4)
        # DOWN
        return xact.link(self.dn, descending=lambda member: member.p[1] + 1, at=5)

    def out(self, xact: Transaction) -> Flow:
        xact.add(self.savevalue_1, xact.p[1] * self.clock, at=6)
        return xact.terminate(1, at=7)

    def generate_8(self, xact: Transaction) -> Flow:
        yield xact.unlink(self.up, self.out, 1, back=True, at=9)
        yield xact.unlink(
            self.dn, self.out, 1, where=lambda member: member.evaluate(self.odd), at=10
        )
        yield xact.unlink(self.dn, self.out, 1, at=11)
        return xact.terminate(at=12)

    def commands(self, count: float = 30) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 2),
        Block(2, "ASSIGN", 3, method=generate_1),
        Block(3, "TRANSFER", 4),
        Block(4, "LINK", 5),
        Block(5, "LINK", 6, "DOWN"),
        Block(6, "SAVEVALUE", 7, "OUT", method=out),
        Block(7, "TERMINATE", 8),
        Block(8, "GENERATE", 9),
        Block(9, "UNLINK", 10, method=generate_8),
        Block(10, "UNLINK", 11),
        Block(11, "UNLINK", 12),
        Block(12, "TERMINATE", 13),
    )


if __name__ == "__main__":
    WorldChains.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 4b70407840e9
