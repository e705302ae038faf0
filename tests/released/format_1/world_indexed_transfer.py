"""Translated from world_indexed_transfer.gps (GPSS World)."""

from simpy_gpss import Block, Flow, Model, Transaction, Value, dialects, whole


class WorldIndexedTransfer(Model):
    dialect = dialects.WORLD
    deck = "world_indexed_transfer.gps"
    runtime_format = 1

    def setup(self) -> None:
        self.door = self.switch("DOOR")
        self.way = self.savevalue("WAY")
        self.generate(self.generate_1, 1, limit=1, at=1)

    def generate_1(self, xact: Transaction) -> Flow:
        xact.assign(1, self.named("SHUT"), at=2)
        return (yield xact.transfer_all(self.ways(xact, [xact.p[1], 7]), at=3))

    def shut(self, xact: Transaction) -> Flow:
        yield xact.wait_until(lambda: self.admits_4(xact), at=4)
        yield xact.save(self.way, 1, at=5)  # ONE
        return xact.terminate(1, at=6)

    def two(self, xact: Transaction) -> Flow:
        yield xact.save(self.way, 2, at=7)
        return xact.terminate(1, at=8)

    def three(self, xact: Transaction) -> Flow:
        yield xact.save(self.way, 3, at=9)
        return xact.terminate(1, at=10)

    def admits_4(self, xact: Transaction) -> Value:
        return self.door.value

    def ways(self, xact: Transaction, numbers: Value) -> Value:
        """For each of these blocks, its method and whether it would admit `xact`."""
        tests: Value = {4: lambda: self.admits_4(xact)}
        return {self.block(n): tests.get(whole(n), lambda: True) for n in numbers}

    def commands(self, count: float = 1) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 2),
        Block(2, "ASSIGN", 3, method=generate_1),
        Block(3, "TRANSFER", 4),
        Block(4, "GATE", 5, "SHUT", method=shut),
        Block(5, "SAVEVALUE", 6, "ONE"),
        Block(6, "TERMINATE", 7),
        Block(7, "SAVEVALUE", 8, "TWO", method=two),
        Block(8, "TERMINATE", 9),
        Block(9, "SAVEVALUE", 10, "THREE", method=three),
        Block(10, "TERMINATE", 11),
    )


if __name__ == "__main__":
    WorldIndexedTransfer.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: fdb8f69d25d4
