"""Each scalar conjugate model, derived and fully checked, beside plain SymPy.

    python benchmarks/models.py [--patience SECONDS]

Times are CPU seconds after import, each in a fresh process so that no cache is warm. Plain SymPy
is asked for less: the posterior mean alone, by integrating prior times likelihood.
"""

import argparse
import multiprocessing
import time
from collections.abc import Callable
from typing import Any

import sympy
from bayesproof.derive import derive_model, parse_model
from bayesproof.verify import check_formula
from bayesproof.verify.derivation import derive

BETA, GAMMA = "theta ~ Beta(a, b)", "theta ~ Gamma(a, rate=b)"
INVERSE, NORMAL = "theta ~ InverseGamma(a, b)", "theta ~ Normal(m, var=v)"
MODELS = {
    "Beta, Bernoulli": (BETA, "x[i] ~ Bernoulli(theta)"),
    "Beta, Binomial": (BETA, "k ~ Binomial(n, theta)"),
    "Beta, Geometric": (BETA, "x[i] ~ Geometric(theta)"),
    "Beta, Negative Binomial": (BETA, "x[i] ~ NegativeBinomial(r, theta)"),
    "Gamma, Poisson": (GAMMA, "x[i] ~ Poisson(theta)"),
    "Gamma, Poisson exposures": (GAMMA, "x[i] ~ Poisson(theta*t[i])"),
    "Gamma, Exponential": (GAMMA, "x[i] ~ Exponential(theta)"),
    "Gamma, Gamma rate": (GAMMA, "x[i] ~ Gamma(c, rate=theta)"),
    "Gamma, Normal precision": (GAMMA, "x[i] ~ Normal(m, prec=theta)"),
    "Gamma, Pareto shape": (GAMMA, "x[i] ~ Pareto(c, theta)"),
    "Inverse Gamma, Normal": (INVERSE, "x[i] ~ Normal(m, var=theta)"),
    "Inverse Gamma, Laplace": (INVERSE, "x[i] ~ Laplace(m, theta)"),
    "Inverse Gamma, Weibull": (INVERSE, "x[i] ~ Weibull(c, theta^(1/c))"),
    "Pareto, Uniform": ("theta ~ Pareto(c, a)", "x[i] ~ Uniform(0, theta)"),
    "Normal, Normal": (NORMAL, "x[i] ~ Normal(theta, var=w)"),
    "Normal, LogNormal": (NORMAL, "x[i] ~ LogNormal(theta, var=w)"),
}


def derived(lines: tuple[str, ...]) -> float:
    start = time.process_time()
    derive_model(parse_model(lines))
    return time.process_time() - start


def checked(lines: tuple[str, ...]) -> tuple[float, int, int]:
    start = time.process_time()
    steps = derive(*lines).steps
    return time.process_time() - start, sum(step.verdict.holds for step in steps), len(steps)


def plain(lines: tuple[str, ...]) -> tuple[float, bool]:
    """The time, and whether the mean came out free of integrals, cases and special functions."""
    joint: Any = derive_model(parse_model(lines)).joint
    (unknown,) = joint.unknowns
    theta, limits = unknown.symbol, (unknown.symbol, unknown.low, unknown.high)
    _, kernel = (joint.prior * joint.likelihood).doit().as_independent(theta, as_Add=False)
    start = time.process_time()
    mean = sympy.simplify(sympy.integrate(theta * kernel, limits) / sympy.integrate(kernel, limits))
    debris = (sympy.Integral, sympy.Piecewise, sympy.hyper, sympy.meijerg, sympy.gamma, sympy.erf)
    return time.process_time() - start, not mean.has(*debris)


def apart(job: Callable[..., Any], lines: tuple[str, ...], patience: float | None = None) -> Any:
    """The job's result from a process of its own, or None if it takes too long."""
    with multiprocessing.Pool(1) as pool:
        try:
            return pool.apply_async(job, (lines,)).get(patience)
        except multiprocessing.TimeoutError:
            return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patience", type=float, default=20, help="seconds allowed to plain SymPy")
    patience = parser.parse_args().patience
    check_formula("1 + 1 = 2")
    print(
        f"{'model':26}{'derived':>9}{'checked':>9}{'steps hold':>12}  plain SymPy, the mean alone"
    )
    for name, lines in MODELS.items():
        seconds, held, steps = apart(checked, lines)
        peer = apart(plain, lines, patience) if patience else None
        outcome = f"over {patience:g} s" if patience else "not run"
        if peer:
            outcome = f"{peer[0]:.2f} s, {'textbook form' if peer[1] else 'not in textbook form'}"
        times = f"{apart(derived, lines):>7.2f} s{seconds:>7.2f} s"
        print(f"{name:26}{times}{f'{held}/{steps}':>12}  {outcome}", flush=True)


if __name__ == "__main__":
    main()
