"""The closed sets of keys that a derivation uses, each with its English wording.

A member's value is a stable key, for JSON and for message files. Importing this loads no SymPy.
"""

from enum import StrEnum
from typing import Self


class Worded(StrEnum):
    """A stable key that also carries its English `wording`."""

    wording: str

    def __new__(cls, key: str, wording: str = "") -> Self:
        member = str.__new__(cls, key)
        member._value_ = key
        member.wording = wording
        return member


class Topic(Worded):
    """What a section is about. Sections come in this order."""

    NORMALISER = "normaliser", "The normalising constant"
    PRIOR = "prior", "Mean, variance and mode of the prior"
    LIKELIHOOD = "likelihood", "The likelihood"
    EVIDENCE = "evidence", "The evidence"
    POSTERIOR = "posterior", "The posterior"
    MEAN = "mean", "The mean"
    VARIANCE = "variance", "The variance"
    MODE = "mode", "The mode"
    MLE = "mle", "The maximum likelihood estimate"
    MAP = "map", "The maximum a posteriori estimate"
    WEIGHTED = "weighted", "The posterior mean as a weighted average"
    LIMIT = "limit", "The prior is forgotten"
    PRIOR_PREDICTIVE = "prior-predictive", "The prior predictive distribution"
    PREDICTIVE = "predictive", "The posterior predictive distribution"
    SEQUENTIAL = "sequential", "Sequential updating"
    EXPECTATION = "expectation", "An expectation beside its plug-in value"
    TAIL = "tail", "A tail probability"
    BAYES_FACTOR = "bayes-factor", "The Bayes factor"
    FISHER = "fisher", "Fisher information and the Jeffreys prior"
    LAPLACE = "laplace", "The Laplace approximation"


class Rule(Worded):
    """Why a step holds."""

    DENSITY = "density", "write out the density"
    INDEPENDENCE = "independence", "multiply the densities of independent observations"
    COLLECT = "collect", "collect the powers of the unknown"
    CONSTANT = "constant", "take the constant out"
    KERNEL = "kernel", "this is the kernel of a known family, whose total is its normaliser"
    INCOMPLETE = "incomplete", "integrate the kernel over part of its support"
    SUBSTITUTE = "substitute", "change the variable"
    SHIFT = "shift", "drop the terms that vanish and shift the index"
    SYMMETRY = "symmetry", "the odd part cancels and the even part doubles"
    LINEARITY = "linearity", "take the terms one at a time"
    ANTIDERIVATIVE = "antiderivative", "evaluate the antiderivative at both ends"
    EXPONENT = "exponent", "a logarithm comes from differentiating with respect to the exponent"
    FINITE_SUM = "finite-sum", "add up the terms"
    BETA_GAMMA = "beta-gamma", "write the Beta function with Gamma functions"
    GAMMA_INTEGRAL = "gamma-integral", "use the integral that defines the Gamma function"
    RECURRENCE = "recurrence", "use the recurrence of the Gamma function"
    SIMPLIFY = "simplify", "simplify"
    CANCEL = "cancel", "cancel the common factors"
    BAYES = "bayes", "Bayes' rule: divide prior times likelihood by the evidence"
    RECOGNISE = "recognise", "recognise the density"
    COMPLETE_SQUARE = "complete-square", "complete the square"
    MOMENTS = "moments", "insert the first two moments"
    LOGARITHM = "logarithm", "the logarithm is increasing, so it keeps the maximum in place"
    DIFFERENTIATE = "differentiate", "differentiate"
    STATIONARY = "stationary", "the derivative changes sign here, from positive to negative"
    SECOND_ORDER = "second-order", "the second derivative is negative, so this is a maximum"
    BOUNDARY = "boundary", "the function is highest at this end of the range"
    WEIGHTS = "weights", "split into a weighted average"
    LIMIT = "limit", "divide through by the number of copies of the data, and let it grow"
    UPDATE = "update", "the last posterior is the next prior"
    PLUG_IN = "plug-in", "put the estimate in place of the unknown"
    EXPECTATION = "expectation", "take the expectation over the data"
    INSERT = "insert", "insert the values found above"


class Absence(Worded):
    """Why a quantity has no value."""

    DIVERGES = "diverges", "it does not exist, because its integral diverges"
    FLAT = "flat", "there is no single maximum, because the function is flat"
    BOTH_ENDS = "both-ends", "there is no single maximum: the function peaks at both ends"
    TIED = "tied", "there is no single maximum: several values are equally high"
    UNATTAINED = "unattained", "there is no maximum: the function keeps rising"
    UNBOUNDED = "unbounded", "there is no single maximum: the density has no bound at an edge"
    IMPROPER_PRIOR = "improper-prior", "it is not defined, because the prior is improper"
    IMPROPER_POSTERIOR = (
        "improper-posterior",
        "the posterior is improper: prior times likelihood has no finite integral",
    )
    IMPOSSIBLE_DATA = "impossible-data", "the data are impossible under this model"
    IRREGULAR = "irregular", "it is not defined, because the support depends on the unknown"
    UNDEFINED = "undefined", "the function has no finite value at the estimate"
    NOT_INTERIOR = "not-interior", "it needs a smooth maximum inside the range, and there is none"


class Relation(StrEnum):
    """The sign between a step's sides. The value is its LaTeX."""

    EQUAL = "="
    LESS = "<"
