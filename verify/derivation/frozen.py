"""A posterior as a frozen SciPy distribution."""

from collections.abc import Callable
from math import exp, sqrt
from typing import Any

from mpmath import mp, mpf

from ...derive.derivation import Distribution
from .density import Density
from .values import Numbers

_DIGITS = 15
_NAMED: dict[str, Callable[..., Any]] = {
    "Beta": lambda stats, a, b: stats.beta(a, b),
    "Gamma": lambda stats, shape, rate: stats.gamma(shape, scale=1 / rate),
    "InverseGamma": lambda stats, shape, scale: stats.invgamma(shape, scale=scale),
    "Exponential": lambda stats, rate: stats.expon(scale=1 / rate),
    "Normal": lambda stats, mean, variance: stats.norm(mean, sqrt(variance)),
    "LogNormal": lambda stats, mu, variance: stats.lognorm(sqrt(variance), scale=exp(mu)),
    "StudentT": lambda stats, df, location, square: stats.t(df, location, sqrt(square)),
    "Pareto": lambda stats, minimum, shape: stats.pareto(shape, scale=minimum),
    "Uniform": lambda stats, low, high: stats.uniform(low, high - low),
    "Poisson": lambda stats, rate: stats.poisson(rate),
    "Binomial": lambda stats, n, p: stats.binom(int(n), p),
    "Dirichlet": lambda stats, weights: stats.dirichlet(weights),
    "MultivariateNormal": lambda stats, mean, spread: stats.multivariate_normal(mean, spread),
    "MultivariateT": lambda stats, df, centre, shape: stats.multivariate_t(centre, shape, df),
    "Wishart": lambda stats, df, scale: stats.wishart(df, scale),
    "InverseWishart": lambda stats, df, scale: stats.invwishart(df, scale),
}


def freeze(numbers: Numbers, name: str, distribution: Distribution | None) -> Any:
    """SciPy's own distribution for the usual posteriors, and one backed by mpmath for the rest."""
    try:
        from scipy import stats
    except ImportError:
        raise ImportError("this needs SciPy: pip install 'bayesproof[scipy]'") from None
    with numbers.working():
        family = distribution and not distribution.truncated and distribution.family
        if distribution and family and family.name in _NAMED:
            values = (numbers.evaluator.number(p) for p in distribution.parameters)
            return _NAMED[family.name](stats, *map(_floats, values))
        return _backed(stats, numbers, numbers.density(name, _DIGITS))


def _floats(value: Any) -> Any:
    if not isinstance(value, mp.matrix):
        return float(value)
    rows = [[float(entry) for entry in row] for row in value.tolist()]
    return [row[0] for row in rows] if value.cols == 1 else rows


def _backed(stats: Any, numbers: Numbers, density: Density) -> Any:
    import numpy

    def method(f: Callable[[Any], Any]) -> Any:
        def at(x: float) -> float:
            with numbers.working(_DIGITS):
                return float(f(mpf(float(x))))

        return lambda _, x: numpy.vectorize(at, otypes=[float])(x)

    methods = {
        "_pmf" if density.discrete else "_pdf": method(lambda x: density.kernel(x) / density.total),
        "_cdf": method(density.below),
        "_sf": method(density.above),
        "_ppf": method(density.quantile),
        "_munp": method(lambda order: density.expect(lambda x: x**order)),
    }
    base = stats.rv_discrete if density.discrete else stats.rv_continuous
    return type("posterior", (base,), methods)(a=float(density.lo), b=float(density.hi))()
