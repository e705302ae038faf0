"""Each distribution against its theoretical one."""

from math import exp

import numpy as np
import pytest
from scipy import stats

from gpss2simpy.language.library import LIBRARY
from support import model_class, stop

DRAWS = 5000
THEORY = {
    "Beta(2,6,0.7,3)": stats.beta(0.7, 3, 2, 4),
    "Binomial(12,0.3)": stats.binom(12, 0.3),
    "DUniform(-2,5)": stats.randint(-2, 6),
    "Exponential(1,4)": stats.expon(1, 4),
    "ExtValA(1,2)": stats.gumbel_r(1, 2),
    "ExtValB(1,2)": stats.gumbel_l(1, 2),
    "Gamma(1,2,3.5)": stats.gamma(3.5, 1, 2),
    "Gamma(1,2,0.4)": stats.gamma(0.4, 1, 2),
    "Gamma(0,2,1)": stats.expon(0, 2),
    "Geometric(0.2)": stats.geom(0.2, -1),
    "InvGauss(1,2,3)": stats.invgauss(2 / 3, 1, 3),
    "InvWeibull(1,2,4)": stats.invweibull(2, 1, 1 / 4),
    "Laplace(1,2)": stats.laplace(1, 2),
    "Logistic(1,2)": stats.logistic(1, 2),
    "LogLaplace(1,2,3)": stats.loglaplace(3, 1, 2),
    "LogLogis(1,2,3)": stats.fisk(3, 1, 2),
    "LogNormal(1,2,0.5)": stats.lognorm(0.5, 1, exp(2)),
    "NegBinom(3,0.4)": stats.nbinom(3, 0.4),
    "Normal(5,2)": stats.norm(5, 2),
    "Pareto(2,3)": stats.pareto(3, 0, 2),
    "Pearson5(1,2,3)": stats.invgamma(3, 1, 2),
    "Pearson6(1,2,3,4)": stats.betaprime(3, 4, 1, 2),
    "Poisson(4)": stats.poisson(4),
    "Poisson(900)": stats.poisson(900),
    "Triangular(1,9,3)": stats.triang(0.25, 1, 8),
    "Uniform(2,5)": stats.uniform(2, 3),
    "Weibull(1,2,1.5)": stats.weibull_min(1.5, 1, 2),
}


def test_all_24_are_covered():
    known = {name for name, builtin in LIBRARY.items() if builtin.family == "distribution"}
    assert {call.partition("(")[0].upper() for call in THEORY} == known
    assert len(known) == 24


@pytest.mark.parametrize("call", THEORY)
def test_distribution(call):
    model = model_class(f"Draw VARIABLE {call.replace('(', '(7,')}")()
    count = 400 if "900" in call else DRAWS
    sample = np.sort([model.draw() for _ in range(count)])
    observed = np.searchsorted(sample, sample, side="right") / count
    # Kolmogorov's bound at the 0.1% level; it is conservative for a discrete distribution.
    assert np.abs(observed - THEORY[call].cdf(sample)).max() < 1.95 / count**0.5


@pytest.mark.parametrize(
    "call", ["Normal(1,5,0)", "Uniform(1,5,5)", "Triangular(1,1,2,3)", "Poisson(1,0)"]
)
def test_bad_argument_stops_the_run(call):
    assert "bad argument of" in str(stop(f"GENERATE ({call}) | TERMINATE 1 | START 1"))
