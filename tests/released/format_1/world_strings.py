"""Translated from world_strings.gps (GPSS World)."""

import math

from simpy_gpss import (
    Block,
    Flow,
    Model,
    Transaction,
    dialects,
    power,
    quotient,
    remainder,
    strings,
)


class WorldStrings(Model):
    dialect = dialects.WORLD
    deck = "world_strings.gps"
    runtime_format = 1

    def setup(self) -> None:
        self.savevalue_1 = self.savevalue(1)
        self.savevalue_2 = self.savevalue(2)
        self.savevalue_3 = self.savevalue(3)
        self.savevalue_4 = self.savevalue(4)
        self.savevalue_5 = self.savevalue(5)
        self.savevalue_6 = self.savevalue(6)
        self.savevalue_7 = self.savevalue(7)
        self.savevalue_8 = self.savevalue(8)
        self.savevalue_9 = self.savevalue(9)
        self.savevalue_10 = self.savevalue(10)
        self.savevalue_11 = self.savevalue(11)
        self.savevalue_12 = self.savevalue(12)
        self.savevalue_13 = self.savevalue(13)
        self.savevalue_14 = self.savevalue(14)
        self.generate(self.generate_1, 1, at=1)

    def generate_1(self, xact: Transaction) -> Flow:
        xact.save(self.savevalue_1, strings.align("ab", "12345", 4), at=2)
        xact.save(self.savevalue_2, strings.place("ab", "1", 4), at=3)
        xact.save(self.savevalue_3, strings.catenate("a", 1, 2.5), at=4)
        xact.save(self.savevalue_4, strings.copies("ab", 2), at=5)
        xact.save(self.savevalue_5, strings.datatype(""), at=6)
        xact.save(
            self.savevalue_6, strings.find("c", "abc") + strings.length("four"), at=7
        )
        xact.save(
            self.savevalue_7,
            strings.catenate(strings.left("abc", 2), strings.right("abc", 1)),
            at=8,
        )
        xact.save(self.savevalue_8, strings.substring("abcdef", 2, 3), at=9)
        xact.save(self.savevalue_9, strings.uppercase(strings.trim(" a b ")), at=10)
        xact.save(self.savevalue_10, strings.lowercase(strings.string(7)), at=11)
        xact.save(self.savevalue_11, strings.word("one  two", 2), at=12)
        xact.save(self.savevalue_12, strings.compare("a", "b"), at=13)
        xact.save(self.savevalue_13, strings.value("0.5"), at=14)
        xact.save(
            self.savevalue_14,
            math.sqrt(2)
            + math.log(3)
            + math.exp(1)
            + power(self.clock, 0.5)
            + quotient(0 - 7, 2)
            + remainder(0 - 7, 2),
            at=15,
        )
        return xact.terminate(1, at=16)

    def commands(self, count: float = 1) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 1),
        Block(2, "SAVEVALUE", 2, method=generate_1),
        Block(3, "SAVEVALUE", 3),
        Block(4, "SAVEVALUE", 4),
        Block(5, "SAVEVALUE", 5),
        Block(6, "SAVEVALUE", 6),
        Block(7, "SAVEVALUE", 7),
        Block(8, "SAVEVALUE", 8),
        Block(9, "SAVEVALUE", 9),
        Block(10, "SAVEVALUE", 10),
        Block(11, "SAVEVALUE", 11),
        Block(12, "SAVEVALUE", 12),
        Block(13, "SAVEVALUE", 13),
        Block(14, "SAVEVALUE", 14),
        Block(15, "SAVEVALUE", 15),
        Block(16, "TERMINATE", 16),
    )


if __name__ == "__main__":
    WorldStrings.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 15060e916504
