"""Translated from distributions.gps (GPSS World).

identical to the exact model: every figure of every entity agrees in one run, as the
deck runs. Other seeds, lengths and parameters were not tried.
"""

from simpy_gpss import dialects, plain


class Distributions(plain.Model):
    dialect = dialects.WORLD
    deck = "distributions.gps"
    runtime_format = 2

    def setup(self) -> None:
        self.ofexponential = self.savevalue("OFEXPONENTIAL")
        self.rn2 = self.rn(2)
        self.ofgamma = self.savevalue("OFGAMMA")
        self.ofnormal = self.savevalue("OFNORMAL")
        self.ofpoisson = self.savevalue("OFPOISSON")
        self.ofuniform = self.savevalue("OFUNIFORM")
        self.ofbeta = self.savevalue("OFBETA")
        self.ofbinomial = self.savevalue("OFBINOMIAL")
        self.ofduniform = self.savevalue("OFDUNIFORM")
        self.ofextvala = self.savevalue("OFEXTVALA")
        self.ofextvalb = self.savevalue("OFEXTVALB")
        self.ofgeometric = self.savevalue("OFGEOMETRIC")
        self.ofinvgauss = self.savevalue("OFINVGAUSS")
        self.ofinvweibull = self.savevalue("OFINVWEIBULL")
        self.oflaplace = self.savevalue("OFLAPLACE")
        self.oflogistic = self.savevalue("OFLOGISTIC")
        self.ofloglaplace = self.savevalue("OFLOGLAPLACE")
        self.ofloglogis = self.savevalue("OFLOGLOGIS")
        self.oflognormal = self.savevalue("OFLOGNORMAL")
        self.ofnegbinom = self.savevalue("OFNEGBINOM")
        self.ofpareto = self.savevalue("OFPARETO")
        self.ofpearson5 = self.savevalue("OFPEARSON5")
        self.ofpearson6 = self.savevalue("OFPEARSON6")
        self.oftriangular = self.savevalue("OFTRIANGULAR")
        self.ofweibull = self.savevalue("OFWEIBULL")
        self.end_after(5, self.at_the_end)

    def at_the_end(self) -> None:
        self.ofexponential.value += self.rn2.exponential(1, 2)
        self.ofgamma.value += self.rn2.gamma(1, 2, 3)
        self.ofnormal.value += self.rn2.normal(1, 2)
        self.ofpoisson.value += self.rn2.poisson(3)
        self.ofuniform.value += self.rn2.uniform(1, 2)
        self.ofbeta.value += self.rn2.beta(0, 1, 2, 3)
        self.ofbinomial.value += self.rn2.binomial(9, 0.4)
        self.ofduniform.value += self.rn2.duniform(1, 2)
        self.ofextvala.value += self.rn2.extvala(1, 2)
        self.ofextvalb.value += self.rn2.extvalb(1, 2)
        self.ofgeometric.value += self.rn2.geometric(0.3)
        self.ofinvgauss.value += self.rn2.invgauss(1, 2, 3)
        self.ofinvweibull.value += self.rn2.invweibull(1, 2, 3)
        self.oflaplace.value += self.rn2.laplace(1, 2)
        self.oflogistic.value += self.rn2.logistic(1, 2)
        self.ofloglaplace.value += self.rn2.loglaplace(1, 2, 3)
        self.ofloglogis.value += self.rn2.loglogis(1, 2, 3)
        self.oflognormal.value += self.rn2.lognormal(1, 2, 3)
        self.ofnegbinom.value += self.rn2.negbinom(3, 0.4)
        self.ofpareto.value += self.rn2.pareto(1, 2)
        self.ofpearson5.value += self.rn2.pearson5(1, 2, 3)
        self.ofpearson6.value += self.rn2.pearson6(0, 1, 2, 3)
        self.oftriangular.value += self.rn2.triangular(1, 5, 2)
        self.ofweibull.value += self.rn2.weibull(1, 2, 3)

    def commands(self, count: int = 10) -> None:
        self.simulate(count)


if __name__ == "__main__":
    Distributions.main()

# Written by gpss2simpy. While this checksum holds, it may be overwritten: 826e8e87cc6a
