"""Translated from world_data_streams.gps (GPSS World)."""

from simpy_gpss import Block, Flow, Model, Transaction, dialects


class WorldDataStreams(Model):
    dialect = dialects.WORLD
    deck = "world_data_streams.gps"
    runtime_format = 1

    def setup(self) -> None:
        self.savevalue_1 = self.savevalue(1)
        self.savevalue_2 = self.savevalue(2)
        self.savevalue_3 = self.savevalue(3)
        self.savevalue_4 = self.savevalue(4)
        self.savevalue_5 = self.savevalue(5)
        self.generate(self.generate_1, 1, at=1)

    def generate_1(self, xact: Transaction) -> Flow:
        xact.open("notes.txt", stream=1, at=2)
        xact.write("first", stream=1, at=3)
        xact.write(self.clock * 2, stream=1, insert=False, at=4)
        xact.seek(1, stream=1, at=5)
        xact.read("TEXT", stream=1, at=6)
        xact.save(self.savevalue_1, xact.p["TEXT"], at=7)
        xact.close("CODE", stream=1, at=8)
        xact.save(
            self.savevalue_2,
            self.files.open(2, "more.txt")
            + self.files.write(2, "x")
            + self.files.seek(2, 1),
            at=9,
        )
        xact.save(self.savevalue_3, self.files.read(2), at=10)
        xact.save(self.savevalue_4, self.files.close(2), at=11)
        if xact.test(False, at=12):
            xact.save(self.savevalue_5, self.undefined("NOTHING") + 1, at=13)
        return xact.terminate(1, at=14)  # DONE

    def commands(self, count: float = 1) -> None:
        self.simulate(count)

    blocks = (
        Block(1, "GENERATE", 1),
        Block(2, "OPEN", 2, method=generate_1),
        Block(3, "WRITE", 3),
        Block(4, "WRITE", 4),
        Block(5, "SEEK", 5),
        Block(6, "READ", 6),
        Block(7, "SAVEVALUE", 7),
        Block(8, "CLOSE", 8),
        Block(9, "SAVEVALUE", 9),
        Block(10, "SAVEVALUE", 10),
        Block(11, "SAVEVALUE", 11),
        Block(12, "TEST", 12),
        Block(13, "SAVEVALUE", 13),
        Block(14, "TERMINATE", 14, "DONE"),
    )


if __name__ == "__main__":
    WorldDataStreams.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 2d83b61d9d31
