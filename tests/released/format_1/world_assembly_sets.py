"""Translated from world_assembly_sets.gps (GPSS World)."""

from simpy_gpss import Block, Flow, Model, Transaction, dialects


class WorldAssemblySets(Model):
    dialect = dialects.WORLD
    deck = "world_assembly_sets.gps"
    runtime_format = 1

    def setup(self) -> None:
        self.gathered = self.savevalue("GATHERED")
        self.survivor = self.savevalue("SURVIVOR")
        self.met = self.savevalue("MET")
        self.generate(self.generate_1, 1, limit=1, at=1)

    def generate_1(self, xact: Transaction) -> Flow:
        xact.split(2, self.part, serial=1, at=2)
        return self.part

    def part(self, xact: Transaction) -> Flow:
        yield xact.advance(10 - xact.p[1], at=3)
        yield xact.gather(3, at=4)
        xact.add(self.gathered, self.clock, at=5)
        yield xact.assemble(3, at=6)
        xact.save(self.survivor, xact.p[1], at=7)
        xact.split(1, self.other, at=8)
        yield xact.match(13, at=9)  # MINE
        xact.save(self.met, self.clock, at=10)
        return xact.terminate(1, at=11)

    def other(self, xact: Transaction) -> Flow:
        yield xact.advance(5, at=12)
        yield xact.match(9, at=13)  # YOURS
        yield xact.advance(1, at=14)
        return xact.terminate(1, at=15)

    def commands(self, count: float = 1) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 2),
        Block(2, "SPLIT", 3, method=generate_1),
        Block(3, "ADVANCE", 4, "PART", method=part),
        Block(4, "GATHER", 5),
        Block(5, "SAVEVALUE", 6),
        Block(6, "ASSEMBLE", 7),
        Block(7, "SAVEVALUE", 8),
        Block(8, "SPLIT", 9),
        Block(9, "MATCH", 10, "MINE"),
        Block(10, "SAVEVALUE", 11),
        Block(11, "TERMINATE", 12),
        Block(12, "ADVANCE", 13, "OTHER", method=other),
        Block(13, "MATCH", 14, "YOURS"),
        Block(14, "ADVANCE", 15),
        Block(15, "TERMINATE", 16),
    )


if __name__ == "__main__":
    WorldAssemblySets.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 3d0ee748da89
