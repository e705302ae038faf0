"""Translated from world_routing.gps (GPSS World)."""

from simpy_gpss import (
    Block,
    Flow,
    Model,
    Transaction,
    dialects,
    number,
    probability,
    whole,
)


class WorldRouting(Model):
    dialect = dialects.WORLD
    deck = "world_routing.gps"
    runtime_format = 1

    def setup(self, odds: float = 400) -> None:
        self.way = self.listed("WAY", lambda: self.xact.p[1], [
            (1, self.named("PICK_")), (2, self.named("BOTH_")),
        ])  # fmt: skip
        self.odds = self.equ("ODDS", odds)
        self.grid = self.matrix("GRID", 2, 2)
        self.savevalue_4 = self.savevalue(4)
        self.savevalue_5 = self.savevalue(5)
        self.facility_1 = self.facility(1)
        self.savevalue_1 = self.savevalue(1)
        self.savevalue_2 = self.savevalue(2)
        self.switch_1 = self.switch(1)
        self.savevalue_3 = self.savevalue(3)
        self.generate(self.generate_1, 4, 2, at=1)

    def generate_1(self, xact: Transaction) -> Flow:
        xact.assign(1, xact.number % 2 + 1, at=2)
        return self.assign_3

    def assign_3(self, xact: Transaction) -> Flow:
        xact.assign(self.parameter(xact.p[1]), xact.p[1], at=3)
        return self.assign_4

    def assign_4(self, xact: Transaction) -> Flow:
        xact.assign(5, 2, at=4)
        return self.savevalue_5_block

    def savevalue_5_block(self, xact: Transaction) -> Flow:
        yield xact.save(self.savevalue_4, "2 min", at=5)
        return self.savevalue_6

    def savevalue_6(self, xact: Transaction) -> Flow:
        yield xact.save(self.savevalue_5, number(self.savevalue_4.value) + 1, at=6)
        return self.count_7

    def count_7(self, xact: Transaction) -> Flow:
        xact.count(9, 1, 3, most=lambda n: self.facility(n).entries, at=7)
        return self.again

    def again(self, xact: Transaction) -> Flow:
        yield xact.add_to_cell(self.grid, 1, xact.p[1], 1, at=8)
        return self.loop_9

    def loop_9(self, xact: Transaction) -> Flow:
        if xact.loop(5, at=9):
            return self.again
        return self.msavevalue_10

    def msavevalue_10(self, xact: Transaction) -> Flow:
        yield xact.save_cell(self.grid, 2, 2, self.clock, at=10)
        return self.transfer_11

    def transfer_11(self, xact: Transaction) -> Flow:
        return xact.subroutine(self.sub, 7, at=11)

    def transfer_12(self, xact: Transaction) -> Flow:
        return xact.transfer(self.block(self.way()), at=12)

    def pick_(self, xact: Transaction) -> Flow:
        return self.block(xact.pick(14, 15, at=13))

    def one(self, xact: Transaction) -> Flow:
        yield xact.buffer(at=14)
        return self.two

    def two(self, xact: Transaction) -> Flow:
        yield xact.set_priority(1, buffer=True, at=15)
        return self.transfer_16

    def transfer_16(self, xact: Transaction) -> Flow:
        if xact.chance(probability(self.odds), at=16):
            return self.both_
        return self.done

    def both_(self, xact: Transaction) -> Flow:
        if (
            yield xact.transfer_both(lambda: self.facility_1.free, lambda: True, at=17)
        ):
            return self.seize_18
        return self.alt

    def seize_18(self, xact: Transaction) -> Flow:
        yield xact.seize(self.facility_1, at=18)
        return self.advance_19

    def advance_19(self, xact: Transaction) -> Flow:
        yield xact.advance(9, 4, at=19)
        return self.release_20

    def release_20(self, xact: Transaction) -> Flow:
        yield xact.release(self.facility_1, at=20)
        return self.transfer_21

    def transfer_21(self, xact: Transaction) -> Flow:
        if xact.was_delayed(at=21):
            return self.late
        return self.done

    def alt(self, xact: Transaction) -> Flow:
        xact.gate(not self.facility_1.busy, at=22)
        return self.late

    def late(self, xact: Transaction) -> Flow:
        yield xact.add(self.savevalue_1, 1, at=23)
        return self.count_24

    def count_24(self, xact: Transaction) -> Flow:
        xact.count(3, 1, 3, where=lambda n: self.facility(n).busy, at=24)
        return self.select_25

    def select_25(self, xact: Transaction) -> Flow:
        xact.select(4, 1, 3, least=lambda n: self.facility(n).entries, at=25)
        return self.select_26

    def select_26(self, xact: Transaction) -> Flow:
        if xact.select(
            6, 1, 1, where=lambda n: not self.facility(n).busy, otherwise=None, at=26
        ):
            return self.savevalue_27
        return self.done

    def savevalue_27(self, xact: Transaction) -> Flow:
        yield xact.add(self.savevalue_2, xact.p[3] + xact.p[4] + xact.p[6], at=27)
        return self.logic_28

    def logic_28(self, xact: Transaction) -> Flow:
        yield xact.set_switch(self.switch_1, at=28)
        return self.done

    def done(self, xact: Transaction) -> Flow:
        return xact.terminate(1, at=29)

    def sub(self, xact: Transaction) -> Flow:
        xact.assign(8, self.named("ACT"), at=30)
        return self.execute_31

    def execute_31(self, xact: Transaction) -> Flow:
        xact.executing = whole(xact.p[8])
        if xact.executing != 2:
            if xact.executing != 3:
                if xact.executing == 4:
                    xact.assign(5, 2, at=31)
                    return self.transfer_32
                if xact.executing == 5:
                    yield xact.save(self.savevalue_4, "2 min", at=31)
                    return self.transfer_32
                if xact.executing == 6:
                    yield xact.save(
                        self.savevalue_5, number(self.savevalue_4.value) + 1, at=31
                    )
                    return self.transfer_32
                if xact.executing == 7:
                    xact.count(9, 1, 3, most=lambda n: self.facility(n).entries, at=31)
                    return self.transfer_32
                if xact.executing == 8:
                    yield xact.add_to_cell(self.grid, 1, xact.p[1], 1, at=31)
                    return self.transfer_32
                if xact.executing == 9:
                    if xact.loop(5, at=31):
                        return self.again
                    return self.transfer_32
                if xact.executing == 10:
                    yield xact.save_cell(self.grid, 2, 2, self.clock, at=31)
                    return self.transfer_32
                if xact.executing == 11:
                    return xact.subroutine(self.sub, 7, at=31)
                if xact.executing == 12:
                    return xact.transfer(self.block(self.way()), at=31)
                if xact.executing == 13:
                    return self.block(xact.pick(14, 15, at=31))
                if xact.executing == 14:
                    yield xact.buffer(at=31)
                    return self.transfer_32
                if xact.executing == 15:
                    yield xact.set_priority(1, buffer=True, at=31)
                    return self.transfer_32
                if xact.executing == 16:
                    if xact.chance(probability(self.odds), at=31):
                        return self.both_
                    return self.done
                if xact.executing == 17:
                    if (yield xact.transfer_both(lambda: True, lambda: True, at=31)):
                        return self.transfer_32
                    return self.alt
                if xact.executing == 18:
                    yield xact.seize(self.facility_1, at=31)
                    return self.transfer_32
                if xact.executing == 19:
                    yield xact.advance(9, 4, at=31)
                    return self.transfer_32
                if xact.executing == 20:
                    yield xact.release(self.facility_1, at=31)
                    return self.transfer_32
                if xact.executing == 21:
                    if xact.was_delayed(at=31):
                        return self.late
                    return self.done
                if xact.executing == 22:
                    if xact.gate(not self.facility_1.busy, at=31):
                        return self.transfer_32
                    return self.late
                if xact.executing == 23:
                    yield xact.add(self.savevalue_1, 1, at=31)
                    return self.transfer_32
                if xact.executing == 24:
                    xact.count(3, 1, 3, where=lambda n: self.facility(n).busy, at=31)
                    return self.transfer_32
                if xact.executing == 25:
                    xact.select(
                        4, 1, 3, least=lambda n: self.facility(n).entries, at=31
                    )
                    return self.transfer_32
                if xact.executing == 26:
                    if xact.select(
                        6,
                        1,
                        1,
                        where=lambda n: not self.facility(n).busy,
                        otherwise=None,
                        at=31,
                    ):
                        return self.transfer_32
                    return self.done
                if xact.executing == 27:
                    yield xact.add(
                        self.savevalue_2, xact.p[3] + xact.p[4] + xact.p[6], at=31
                    )
                    return self.transfer_32
                if xact.executing == 28:
                    yield xact.set_switch(self.switch_1, at=31)
                    return self.transfer_32
                if xact.executing == 29:
                    return xact.terminate(1, at=31)
                if xact.executing == 30:
                    xact.assign(8, self.named("ACT"), at=31)
                    return self.transfer_32
                if xact.executing == 32:
                    return xact.transfer(self.block(xact.p[7] + 1), at=31)
                if xact.executing == 33:
                    yield xact.add(self.savevalue_3, 1, at=31)
                    return self.transfer_32
                if xact.executing != 34:
                    return xact.cannot_execute(at=31)
                return xact.terminate(at=31)
            xact.assign(self.parameter(xact.p[1]), xact.p[1], at=31)
            return self.transfer_32
        xact.assign(1, xact.number % 2 + 1, at=31)
        return self.transfer_32

    def transfer_32(self, xact: Transaction) -> Flow:
        return xact.transfer(self.block(xact.p[7] + 1), at=32)

    def act(self, xact: Transaction) -> Flow:
        yield xact.add(self.savevalue_3, 1, at=33)
        return self.terminate_34

    def terminate_34(self, xact: Transaction) -> Flow:
        return xact.terminate(at=34)

    def commands(self, count: float = 50) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 4),
        Block(2, "ASSIGN", 5, method=generate_1),
        Block(3, "ASSIGN", 6, method=assign_3),
        Block(4, "ASSIGN", 7, method=assign_4),
        Block(5, "SAVEVALUE", 8, method=savevalue_5_block),
        Block(6, "SAVEVALUE", 9, method=savevalue_6),
        Block(7, "COUNT", 10, method=count_7),
        Block(8, "MSAVEVALUE", 11, "AGAIN", method=again),
        Block(9, "LOOP", 12, method=loop_9),
        Block(10, "MSAVEVALUE", 13, method=msavevalue_10),
        Block(11, "TRANSFER", 14, method=transfer_11),
        Block(12, "TRANSFER", 15, method=transfer_12),
        Block(13, "TRANSFER", 16, "PICK_", method=pick_),
        Block(14, "BUFFER", 17, "ONE", method=one),
        Block(15, "PRIORITY", 18, "TWO", method=two),
        Block(16, "TRANSFER", 19, method=transfer_16),
        Block(17, "TRANSFER", 20, "BOTH_", method=both_),
        Block(18, "SEIZE", 21, method=seize_18),
        Block(19, "ADVANCE", 22, method=advance_19),
        Block(20, "RELEASE", 23, method=release_20),
        Block(21, "TRANSFER", 24, method=transfer_21),
        Block(22, "GATE", 25, "ALT", method=alt),
        Block(23, "SAVEVALUE", 26, "LATE", method=late),
        Block(24, "COUNT", 27, method=count_24),
        Block(25, "SELECT", 28, method=select_25),
        Block(26, "SELECT", 29, method=select_26),
        Block(27, "SAVEVALUE", 30, method=savevalue_27),
        Block(28, "LOGIC", 31, method=logic_28),
        Block(29, "TERMINATE", 32, "DONE", method=done),
        Block(30, "ASSIGN", 33, "SUB", method=sub),
        Block(31, "EXECUTE", 34, method=execute_31),
        Block(32, "TRANSFER", 35, method=transfer_32),
        Block(33, "SAVEVALUE", 36, "ACT", method=act),
        Block(34, "TERMINATE", 37, method=terminate_34),
    )


if __name__ == "__main__":
    WorldRouting.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 259c4f32fc0e
