"""Translated from world_attributes.gps (GPSS World)."""

from simpy_gpss import Block, Flow, Model, Queue, Transaction, Value, dialects, number


class WorldAttributes(Model):
    dialect = dialects.WORLD
    deck = "world_attributes.gps"
    runtime_format = 1

    def setup(self, pool: float = 2, steps: float = 1, twice: float = 1) -> None:
        self.pool = self.storage("POOL", pool)
        self.ages = self.table("AGES", lambda: self.xact.age, 2, 2, 6)
        self.waits = self.table("WAITS", self.queue("LINE"), 1, 2, 5)
        self.steps = self.equ("STEPS", steps)
        self.twice = self.equ("TWICE", twice)
        self.steps_function = self.discrete("STEPS", lambda: self.line.content, [
            (0, 3), (9, 5),
        ])  # fmt: skip
        self.variable("TWICE", self.twice_variable)
        self.club = self.group("CLUB")
        self.codes = self.numeric_group("CODES")
        self.line: Queue = self.queue("LINE")
        self.desk = self.facility("DESK")
        self.door = self.switch("DOOR")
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
        self.shelf = self.chain("SHELF")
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
        self.rn2 = self.rn(2)
        self.savevalue_46 = self.savevalue(46)
        self.savevalue_47 = self.savevalue(47)
        self.savevalue_48 = self.savevalue(48)
        self.savevalue_49 = self.savevalue(49)
        self.savevalue_50 = self.savevalue(50)
        self.savevalue_51 = self.savevalue(51)
        self.savevalue_52 = self.savevalue(52)
        self.savevalue_53 = self.savevalue(53)
        self.left_ = self.savevalue("LEFT_")
        self.other = self.switch("OTHER")
        self.generate(self.generate_1, 5, 3, at=1)

    def twice_variable(self) -> Value:
        return 2 * self.line.content

    def generate_1(self, xact: Transaction) -> Flow:
        xact.assign(1, 1, at=2)
        xact.mark(2, at=3)
        yield xact.join(self.club, at=4)
        yield xact.join(self.codes, xact.number, at=5)
        yield xact.queue(self.line, at=6)
        yield xact.enter(self.pool, at=7)
        yield xact.seize(self.desk, at=8)
        yield xact.depart(self.line, at=9)
        yield xact.advance(4, 3, at=10)  # WORK
        yield xact.invert_switch(self.door, at=11)
        yield xact.add(self.savevalue_1, self.desk.busy, at=12)
        yield xact.add(self.savevalue_2, self.desk.preempted, at=13)
        yield xact.add(self.savevalue_3, self.desk.available, at=14)
        yield xact.add(self.savevalue_4, self.desk.entries, at=15)
        yield xact.add(self.savevalue_5, self.desk.mean_time, at=16)
        yield xact.add(self.savevalue_6, 1000 * self.desk.utilization, at=17)
        yield xact.add(self.savevalue_7, self.pool.content, at=18)
        yield xact.add(self.savevalue_8, self.pool.remaining, at=19)
        yield xact.add(self.savevalue_9, self.pool.empty, at=20)
        yield xact.add(self.savevalue_10, self.pool.full, at=21)
        yield xact.add(self.savevalue_11, self.pool.available, at=22)
        yield xact.add(self.savevalue_12, self.pool.entries, at=23)
        yield xact.add(self.savevalue_13, self.pool.max, at=24)
        yield xact.add(self.savevalue_14, self.pool.mean_content, at=25)
        yield xact.add(self.savevalue_15, self.pool.mean_time, at=26)
        yield xact.add(self.savevalue_16, 1000 * self.pool.utilization, at=27)
        yield xact.add(self.savevalue_17, self.line.content, at=28)
        yield xact.add(self.savevalue_18, self.line.max, at=29)
        yield xact.add(self.savevalue_19, self.line.entries, at=30)
        yield xact.add(self.savevalue_20, self.line.zero_entries, at=31)
        yield xact.add(self.savevalue_21, self.line.mean_content, at=32)
        yield xact.add(self.savevalue_22, self.line.mean_time, at=33)
        yield xact.add(self.savevalue_23, self.line.mean_nonzero_time, at=34)
        yield xact.add(self.savevalue_24, self.shelf.content, at=35)
        yield xact.add(self.savevalue_25, self.shelf.max, at=36)
        yield xact.add(self.savevalue_26, self.shelf.entries, at=37)
        yield xact.add(self.savevalue_27, self.shelf.mean_content, at=38)
        yield xact.add(self.savevalue_28, self.shelf.mean_time, at=39)
        yield xact.add(self.savevalue_29, self.ages.mean, at=40)
        yield xact.add(self.savevalue_30, self.ages.count, at=41)
        yield xact.add(self.savevalue_31, self.ages.std, at=42)
        yield xact.add(self.savevalue_32, self.club.size, at=43)
        yield xact.add(self.savevalue_33, self.codes.size, at=44)
        yield xact.add(self.savevalue_34, self.entries("WORK"), at=45)
        yield xact.add(self.savevalue_35, self.residents("WORK"), at=46)
        yield xact.add(self.savevalue_36, xact.relative_in(self.named("WORK")), at=47)
        yield xact.add(self.savevalue_37, self.door.value, at=48)
        yield xact.add(self.savevalue_38, self.relative_clock, at=49)
        yield xact.add(self.savevalue_39, self.termination_count, at=50)
        yield xact.add(self.savevalue_40, xact.number, at=51)
        yield xact.add(self.savevalue_41, xact.priority, at=52)
        yield xact.add(self.savevalue_42, xact.assembly_set, at=53)
        yield xact.add(self.savevalue_43, xact.age, at=54)
        yield xact.add(self.savevalue_44, xact.since(xact.p[2]), at=55)
        yield xact.add(self.savevalue_45, self.rn2.per_mille(), at=56)
        yield xact.add(self.savevalue_46, self.fn(xact.p[1]), at=57)
        yield xact.add(self.savevalue_47, self.v(xact.p[1]), at=58)
        yield xact.add(self.savevalue_48, self.free_memory > 0, at=59)
        yield xact.add(
            self.savevalue_49, self.transaction(xact.number).mark_time, at=60
        )
        yield xact.add(self.savevalue_50, self.transaction(xact.number).priority, at=61)
        yield xact.add(
            self.savevalue_51, self.transaction(xact.number).assembly_set, at=62
        )
        yield xact.add(
            self.savevalue_52, number(self.transaction(xact.number).p[1]), at=63
        )
        yield xact.add(self.savevalue_53, self.exists(3), at=64)
        yield xact.release(self.desk, at=65)
        yield xact.leave(self.pool, at=66)
        yield xact.tabulate(self.ages, at=67)
        yield xact.subtract(self.left_, 2, at=68)
        yield xact.wait_until(lambda: not xact.relative_waits_in(10), at=69)
        return xact.link(self.shelf, "FIFO", unless_idle=self.done, at=70)

    def done(self, xact: Transaction) -> Flow:
        yield xact.advance(3, at=71)
        yield xact.unlink(self.shelf, self.done, 1, at=72)
        yield xact.reset_switch(self.other, at=73)
        return xact.terminate(1, at=74)

    def commands(self, count: float = 40) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 9),
        Block(2, "ASSIGN", 10, method=generate_1),
        Block(3, "MARK", 11),
        Block(4, "JOIN", 12),
        Block(5, "JOIN", 13),
        Block(6, "QUEUE", 14),
        Block(7, "ENTER", 15),
        Block(8, "SEIZE", 16),
        Block(9, "DEPART", 17),
        Block(10, "ADVANCE", 18, "WORK"),
        Block(11, "LOGIC", 19),
        Block(12, "SAVEVALUE", 20),
        Block(13, "SAVEVALUE", 21),
        Block(14, "SAVEVALUE", 22),
        Block(15, "SAVEVALUE", 23),
        Block(16, "SAVEVALUE", 24),
        Block(17, "SAVEVALUE", 25),
        Block(18, "SAVEVALUE", 26),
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
        Block(63, "SAVEVALUE", 71),
        Block(64, "SAVEVALUE", 72),
        Block(65, "RELEASE", 73),
        Block(66, "LEAVE", 74),
        Block(67, "TABULATE", 75),
        Block(68, "SAVEVALUE", 76),
        Block(69, "GATE", 77),
        Block(70, "LINK", 78),
        Block(71, "ADVANCE", 79, "DONE", method=done),
        Block(72, "UNLINK", 80),
        Block(73, "LOGIC", 81),
        Block(74, "TERMINATE", 82),
    )


if __name__ == "__main__":
    WorldAttributes.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: ba2bda75ec33
