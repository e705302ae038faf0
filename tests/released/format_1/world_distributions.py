"""Translated from world_distributions.gps (GPSS World)."""

from simpy_gpss import Block, Flow, Model, Transaction, dialects


class WorldDistributions(Model):
    dialect = dialects.WORLD
    deck = "world_distributions.gps"
    runtime_format = 1

    def setup(self) -> None:
        self.savevalue_1 = self.savevalue(1)
        self.rn1 = self.rn(1)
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
        self.generate(self.generate_1, 1, at=1)

    def generate_1(self, xact: Transaction) -> Flow:
        xact.add(self.savevalue_1, self.rn1.beta(0, 5, 2, 3), at=2)
        xact.add(self.savevalue_2, self.rn1.binomial(9, 0.5), at=3)
        xact.add(self.savevalue_3, self.rn1.exponential(0, 4), at=4)
        xact.add(self.savevalue_4, self.rn1.extvala(1, 2), at=5)
        xact.add(self.savevalue_5, self.rn1.extvalb(1, 2), at=6)
        xact.add(self.savevalue_6, self.rn1.gamma(0, 2, 3), at=7)
        xact.add(self.savevalue_7, self.rn1.geometric(0.3), at=8)
        xact.add(self.savevalue_8, self.rn1.invgauss(0, 2, 3), at=9)
        xact.add(self.savevalue_9, self.rn1.invweibull(0, 2, 3), at=10)
        xact.add(self.savevalue_10, self.rn1.laplace(1, 2), at=11)
        xact.add(self.savevalue_11, self.rn1.logistic(1, 2), at=12)
        xact.add(self.savevalue_12, self.rn1.loglaplace(0, 2, 3), at=13)
        xact.add(self.savevalue_13, self.rn1.loglogis(0, 2, 3), at=14)
        xact.add(self.savevalue_14, self.rn1.lognormal(0, 1, 0.5), at=15)
        xact.add(self.savevalue_15, self.rn1.negbinom(3, 0.5), at=16)
        xact.add(self.savevalue_16, self.rn1.normal(5, 2), at=17)
        xact.add(self.savevalue_17, self.rn1.pareto(2, 3), at=18)
        xact.add(self.savevalue_18, self.rn1.pearson5(0, 2, 3), at=19)
        xact.add(self.savevalue_19, self.rn1.pearson6(0, 2, 3, 4), at=20)
        xact.add(self.savevalue_20, self.rn1.poisson(4), at=21)
        xact.add(self.savevalue_21, self.rn1.triangular(1, 9, 3), at=22)
        xact.add(self.savevalue_22, self.rn1.uniform(2, 7), at=23)
        xact.add(self.savevalue_23, self.rn1.weibull(0, 2, 3), at=24)
        return xact.terminate(1, at=25)

    def commands(self, count: float = 20) -> None:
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
        Block(16, "SAVEVALUE", 16),
        Block(17, "SAVEVALUE", 17),
        Block(18, "SAVEVALUE", 18),
        Block(19, "SAVEVALUE", 19),
        Block(20, "SAVEVALUE", 20),
        Block(21, "SAVEVALUE", 21),
        Block(22, "SAVEVALUE", 22),
        Block(23, "SAVEVALUE", 23),
        Block(24, "SAVEVALUE", 24),
        Block(25, "TERMINATE", 25),
    )


if __name__ == "__main__":
    WorldDistributions.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: c6dc647ac610
