"""Translated from attributes.gps (GPSS/H)."""

from simpy_gpss import Block, Flow, Model, Transaction, dialects, whole


class Attributes(Model):
    dialect = dialects.H
    deck = "attributes.gps"
    runtime_format = 2

    def setup(self, crew: int = 5, hall: int = 3) -> None:
        self.ramp = self.continuous("RAMP", self.rn(3), [(0, 0.5), (1, 1.5)], number=1)
        self.slope = self.continuous("SLOPE", self.rn(4), [
            (0, 0.5), (1, 1.5),
        ], number=2)  # fmt: skip
        self.crew = self.storage("CREW", crew, number=1)
        self.hall = self.storage("HALL", hall, number=2)
        self.stay = self.table("STAY", lambda: self.xact.age, 5, 5, 8, number=1)
        self.waits = self.table(
            "WAITS", self.queue("LINE", number=1), 0, 2, 6, number=2
        )
        self.line = self.queue("LINE", number=1)
        self.desk = self.facility("DESK", number=1)
        self.bench = self.chain("BENCH", number=1)
        self.savevalue_1 = self.savevalue(1)
        self.rn2 = self.rn(2)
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
        self.savevalue_15 = self.savevalue(15)
        self.savevalue_16 = self.savevalue(16)
        self.savevalue_17 = self.savevalue(17)
        self.savevalue_18 = self.savevalue(18)
        self.savevalue_19 = self.savevalue(19)
        self.savevalue_20 = self.savevalue(20)
        self.savevalue_21 = self.savevalue(21)
        self.savevalue_22 = self.savevalue(22)
        self.savevalue_23 = self.savevalue(23)
        self.savevalue_24 = self.savevalue(24)
        self.savevalue_25 = self.savevalue(25)
        self.savevalue_26 = self.savevalue(26)
        self.savevalue_27 = self.savevalue(27)
        self.savevalue_28 = self.savevalue(28)
        self.savevalue_29 = self.savevalue(29)
        self.savevalue_30 = self.savevalue(30)
        self.savevalue_31 = self.savevalue(31)
        self.savevalue_32 = self.savevalue(32)
        self.savevalue_33 = self.savevalue(33)
        self.savevalue_34 = self.savevalue(34)
        self.savevalue_35 = self.savevalue(35)
        self.savevalue_36 = self.savevalue(36)
        self.savevalue_37 = self.savevalue(37)
        self.savevalue_38 = self.savevalue(38)
        self.savevalue_39 = self.savevalue(39)
        self.savevalue_40 = self.savevalue(40)
        self.savevalue_41 = self.savevalue(41)
        self.savevalue_42 = self.savevalue(42)
        self.savevalue_43 = self.savevalue(43)
        self.savevalue_44 = self.savevalue(44)
        self.savevalue_45 = self.savevalue(45)
        self.generate(self.to_line, 9, 6, at=1)
        self.generate(self.to_bench, 21.7, at=14)
        self.generate(self.generate_17, 400, at=17)

    def to_line(self, xact: Transaction) -> Flow:
        yield xact.queue(self.line, 2, at=2)
        yield xact.enter(self.hall, at=3)
        yield xact.seize(self.desk, at=4)
        yield xact.depart(self.line, 2, at=5)
        yield xact.advance(6 * self.ramp(), at=6)  # SERVE
        yield xact.release(self.desk, at=7)
        yield xact.enter(self.crew, 2, at=8)
        yield xact.advance(13 * self.slope(), at=9)
        yield xact.leave(self.crew, 2, at=10)
        yield xact.leave(self.hall, at=11)
        yield xact.tabulate(self.stay, 2, at=12)
        return xact.link(self.bench, "FIFO", at=13)

    def to_bench(self, xact: Transaction) -> Flow:
        yield xact.unlink(self.bench, self.gone, 2, at=15)
        return self.gone

    def gone(self, xact: Transaction) -> Flow:
        return xact.terminate(at=16)

    def generate_17(self, xact: Transaction) -> Flow:
        yield xact.save(
            self.savevalue_1, whole(self.rn2.fraction() * 1000 + self.desk.busy), at=18
        )
        yield xact.save(self.savevalue_2, self.desk.preempted, at=19)
        yield xact.save(self.savevalue_3, self.desk.available, at=20)
        yield xact.save(self.savevalue_4, self.desk.entries, at=21)
        yield xact.save(self.savevalue_5, whole(self.desk.mean_time), at=22)
        yield xact.save(self.savevalue_6, whole(1000 * self.desk.utilization), at=23)
        yield xact.save(self.savevalue_7, self.crew.content, at=24)
        yield xact.save(self.savevalue_8, self.crew.remaining, at=25)
        yield xact.save(self.savevalue_9, self.crew.empty, at=26)
        yield xact.save(self.savevalue_10, self.crew.full, at=27)
        yield xact.save(self.savevalue_11, self.crew.available, at=28)
        yield xact.save(self.savevalue_12, self.crew.entries, at=29)
        yield xact.save(self.savevalue_13, self.crew.max, at=30)
        yield xact.save(self.savevalue_14, whole(self.crew.mean_content), at=31)
        yield xact.save(self.savevalue_15, whole(self.crew.mean_time), at=32)
        yield xact.save(self.savevalue_16, whole(1000 * self.crew.utilization), at=33)
        yield xact.save(self.savevalue_17, self.hall.content, at=34)
        yield xact.save(self.savevalue_18, self.hall.remaining, at=35)
        yield xact.save(self.savevalue_19, self.hall.available, at=36)
        yield xact.save(self.savevalue_20, self.hall.entries, at=37)
        yield xact.save(self.savevalue_21, self.hall.max, at=38)
        yield xact.save(self.savevalue_22, whole(self.hall.mean_content), at=39)
        yield xact.save(self.savevalue_23, whole(self.hall.mean_time), at=40)
        yield xact.save(self.savevalue_24, whole(1000 * self.hall.utilization), at=41)
        yield xact.save(self.savevalue_25, self.line.content, at=42)
        yield xact.save(self.savevalue_26, self.line.max, at=43)
        yield xact.save(self.savevalue_27, self.line.entries, at=44)
        yield xact.save(self.savevalue_28, self.line.zero_entries, at=45)
        yield xact.save(self.savevalue_29, whole(self.line.mean_content), at=46)
        yield xact.save(self.savevalue_30, whole(self.line.mean_time), at=47)
        yield xact.save(self.savevalue_31, whole(self.line.mean_nonzero_time), at=48)
        yield xact.save(self.savevalue_32, self.bench.content, at=49)
        yield xact.save(self.savevalue_33, self.bench.max, at=50)
        yield xact.save(self.savevalue_34, self.bench.entries, at=51)
        yield xact.save(self.savevalue_35, whole(self.bench.mean_content), at=52)
        yield xact.save(self.savevalue_36, whole(self.bench.mean_time), at=53)
        yield xact.save(self.savevalue_37, whole(self.stay.mean), at=54)
        yield xact.save(self.savevalue_38, whole(self.stay.count), at=55)
        yield xact.save(self.savevalue_39, whole(self.stay.std), at=56)
        yield xact.save(self.savevalue_40, whole(self.relative_clock), at=57)
        yield xact.save(self.savevalue_41, whole(self.clock), at=58)
        yield xact.save(self.savevalue_42, self.residents("SERVE"), at=59)
        yield xact.save(self.savevalue_43, self.rn2.per_mille(), at=60)
        yield xact.save(self.savevalue_44, self.desk.free, at=61)
        yield xact.save(self.savevalue_45, not self.desk.free, at=62)
        return xact.terminate(1, at=63)

    def commands(self, count: int = 2) -> None:
        self.simulate(1, report=False)
        self.reset()
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 9),
        Block(2, "QUEUE", 10, method=to_line),
        Block(3, "ENTER", 11),
        Block(4, "SEIZE", 12),
        Block(5, "DEPART", 13),
        Block(6, "ADVANCE", 14, "SERVE"),
        Block(7, "RELEASE", 15),
        Block(8, "ENTER", 16),
        Block(9, "ADVANCE", 17),
        Block(10, "LEAVE", 18),
        Block(11, "LEAVE", 19),
        Block(12, "TABULATE", 20),
        Block(13, "LINK", 21),
        Block(14, "GENERATE", 22),
        Block(15, "UNLINK", 23, method=to_bench),
        Block(16, "TERMINATE", 24, "GONE", method=gone),
        Block(17, "GENERATE", 25),
        Block(18, "SAVEVALUE", 26, method=generate_17),
        Block(19, "SAVEVALUE", 27),
        Block(20, "SAVEVALUE", 28),
        Block(21, "SAVEVALUE", 29),
        Block(22, "SAVEVALUE", 30),
        Block(23, "SAVEVALUE", 31),
        Block(24, "SAVEVALUE", 32),
        Block(25, "SAVEVALUE", 33),
        Block(26, "SAVEVALUE", 34),
        Block(27, "SAVEVALUE", 35),
        Block(28, "SAVEVALUE", 36),
        Block(29, "SAVEVALUE", 37),
        Block(30, "SAVEVALUE", 38),
        Block(31, "SAVEVALUE", 39),
        Block(32, "SAVEVALUE", 40),
        Block(33, "SAVEVALUE", 41),
        Block(34, "SAVEVALUE", 42),
        Block(35, "SAVEVALUE", 43),
        Block(36, "SAVEVALUE", 44),
        Block(37, "SAVEVALUE", 45),
        Block(38, "SAVEVALUE", 46),
        Block(39, "SAVEVALUE", 47),
        Block(40, "SAVEVALUE", 48),
        Block(41, "SAVEVALUE", 49),
        Block(42, "SAVEVALUE", 50),
        Block(43, "SAVEVALUE", 51),
        Block(44, "SAVEVALUE", 52),
        Block(45, "SAVEVALUE", 53),
        Block(46, "SAVEVALUE", 54),
        Block(47, "SAVEVALUE", 55),
        Block(48, "SAVEVALUE", 56),
        Block(49, "SAVEVALUE", 57),
        Block(50, "SAVEVALUE", 58),
        Block(51, "SAVEVALUE", 59),
        Block(52, "SAVEVALUE", 60),
        Block(53, "SAVEVALUE", 61),
        Block(54, "SAVEVALUE", 62),
        Block(55, "SAVEVALUE", 63),
        Block(56, "SAVEVALUE", 64),
        Block(57, "SAVEVALUE", 65),
        Block(58, "SAVEVALUE", 66),
        Block(59, "SAVEVALUE", 67),
        Block(60, "SAVEVALUE", 68),
        Block(61, "SAVEVALUE", 69),
        Block(62, "SAVEVALUE", 70),
        Block(63, "TERMINATE", 71),
    )


if __name__ == "__main__":
    Attributes.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: acd18b63f34b
