"""Translated from world_groups.gps (GPSS World)."""

from simpy_gpss import Block, Flow, Model, Transaction, dialects


class WorldGroups(Model):
    dialect = dialects.WORLD
    deck = "world_groups.gps"
    runtime_format = 1

    def setup(self) -> None:
        self.rn1 = self.rn(1)
        self.club = self.group("CLUB")
        self.savevalue_1 = self.savevalue(1)
        self.savevalue_2 = self.savevalue(2)
        self.generate(self.generate_1, 3, 2, at=1)

    def generate_1(self, xact: Transaction) -> Flow:
        xact.assign(1, self.rn1.per_mille() % 7, at=2)
        xact.adopt(1, at=3)
        xact.join(self.club, at=4)
        xact.scan(self.club, 1, 2, least=lambda member: member.p[1], at=5)
        xact.scan(self.club, 1, 3, most=lambda member: member.p[1], at=6)
        xact.assign(4, 0, at=7)
        xact.scan(self.club, 1, 4, where=lambda member: member.p[1] == 3, at=8)
        xact.add(self.savevalue_1, xact.p[2] + xact.p[3] + xact.p[4], at=9)
        xact.alter(self.club, 1, 6, 1, where=lambda member: member.p[1] == 2, at=10)
        xact.remove_members(self.club, 1, where=lambda member: member.p[1] == 5, at=11)
        yield xact.advance(12, 5, at=12)
        if xact.examine(self.club, at=13):
            xact.remove(self.club, at=14)
            xact.add(self.savevalue_2, xact.p[1], at=15)
        return xact.terminate(1, at=16)  # DONE

    def commands(self, count: float = 40) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 1),
        Block(2, "ASSIGN", 2, method=generate_1),
        Block(3, "ADOPT", 3),
        Block(4, "JOIN", 4),
        Block(5, "SCAN", 5),
        Block(6, "SCAN", 6),
        Block(7, "ASSIGN", 7),
        Block(8, "SCAN", 8),
        Block(9, "SAVEVALUE", 9),
        Block(10, "ALTER", 10),
        Block(11, "REMOVE", 11),
        Block(12, "ADVANCE", 12),
        Block(13, "EXAMINE", 13),
        Block(14, "REMOVE", 14),
        Block(15, "SAVEVALUE", 15),
        Block(16, "TERMINATE", 16, "DONE"),
    )


if __name__ == "__main__":
    WorldGroups.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 5fdd016b321b
