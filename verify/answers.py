"""Marks an answer to "what is the posterior?", in whatever equivalent form it is given."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from sympy import Rational, Symbol, Tuple

from ..derive import parse_model
from ..derive.derivation import Derivation, Distribution, Step
from ..derive.errors import InputError
from ..derive.families import FAMILIES, find
from ..derive.printing import latex, text
from ..derive.vocabulary import Rule, Topic
from .compare import equal
from .derivation import derive
from .derivation.checked import CheckedDerivation
from .formulas.typed import as_latex
from .records import Claim, Options, Verdict

_SUBJECT = re.compile(r"^[^~]*?(?:(?<![\\,;])~|\\sim\b)|^\s*\\?\w+\s*(?:\\left)?\([^()=]*\)\s*=")
_NAMED = re.compile(r"\s*(?:\\[a-z]+\s*\{([\w -]+)\}|(\w+))\s*(?:\\left)?\((?=.*,|[^|;]*\)\s*$)")
_HAS_VARIABLE = re.compile(r"(?<!\\)[|;]|\\mid")
_MOST_VALUES = 50
_CONVENTIONS = tuple((family.name, family.convention) for family in FAMILIES if family.convention)


class Marked(NamedTuple):
    """The answer is right if all the `claims` hold. `posterior` is the derived one, as text."""

    posterior: str
    claims: tuple[Claim, ...]


def options_for(derivation: Derivation, *expressions: Any, conditions: Any = ()) -> Options:
    """All that a derivation takes for granted about these expressions, and what its names mean."""
    meanings = [part for d in derivation.definitions for part in (d.symbol, d.expression)]
    everything: Any = Tuple(*expressions, *meanings)
    step = Step(everything, everything, next(iter(Rule)), conditions=tuple(conditions))
    return Options(
        assume=tuple(f"${c}$" for c in derivation.assume(step)), conventions=_CONVENTIONS
    )


def mark(model: Sequence[str], answer: Any, data: Any = None, unknown: str | None = None) -> Marked:
    checked = derive(*model, data=data, topics=[Topic.POSTERIOR], check=False)
    posterior, derivation = _posterior(checked, unknown), checked.derivation
    found = options_for(derivation, posterior.variable, posterior.density, *posterior.parameters)
    options = replace(found, assume=(*found.assume, *_range(posterior), *_data(derivation)))
    pairs = _pairs(posterior, _SUBJECT.sub("", answer) if isinstance(answer, str) else answer)
    return Marked(text(posterior), tuple(_same(*pair, options) for pair in pairs))


def _posterior(checked: CheckedDerivation, unknown: str | None) -> Distribution:
    if checked.failure:
        raise InputError(checked.failure.wording)
    found = {name: summary.distribution for name, summary in checked.posterior.items()}
    priors = checked.derivation.model.priors
    for law in (law for section in checked.sections for law in section.laws):
        # A vector as a whole is among the laws, though its summaries are by component.
        for line in priors:
            if law.distribution.variable == line.distribution.variable:
                found.setdefault(line.name, law.distribution)
    name = unknown or (priors[0].name if len(priors) == 1 else None)
    if name not in found:
        raise InputError(f"name one of the unknowns: {', '.join(found)}")
    if (posterior := found[name]) is None:
        raise InputError(f"the posterior of {name} has no closed form to compare with")
    return posterior


def _range(posterior: Distribution) -> Iterator[str]:
    signs = (r"\ge", r"\le") if posterior.discrete else (">", "<")
    for sign, end in zip(signs, posterior.support or (), strict=False):
        if not end.is_infinite:
            yield f"${latex(posterior.variable)} {sign} {latex(end)}$"


def _data(derivation: Derivation) -> Iterator[str]:
    """The data as definitions, since an answer may say `a + k` though k is given."""
    model = derivation.model
    for name, values in model.data.items():
        if model.size is not None and len(values) == model.size <= _MOST_VALUES:
            yield from (f"{name}_{i} := {Rational(x)}" for i, x in enumerate(values, 1))
        elif len(values) == 1:
            yield f"{name} := {Rational(values[0])}"
    if model.size is not None and model.size.is_number and "n" not in model.data:
        yield f"n := {model.size}"


def _pairs(posterior: Distribution, answer: Any) -> list[tuple[Any, Any]]:
    """What must be equal, with the answer's part first."""
    given = _distribution(posterior, answer)
    if given is None:
        return [(_density(answer, posterior), latex(posterior.density))]
    ends = zip(given.support or (), posterior.support or (), strict=False)
    if given.family and given.family == posterior.family and not posterior.truncated:
        parts = zip(given.parameters, posterior.parameters, strict=True)
    else:
        density = given.density.xreplace({given.variable: posterior.variable})
        parts = [(density, posterior.density)]
    return [(f"${latex(mine)}$", f"${latex(true)}$") for mine, true in (*parts, *ends)]


def _distribution(posterior: Distribution, answer: Any) -> Distribution | None:
    """The answer as the model language reads it, if it does."""
    if not isinstance(answer, str):
        return None
    name = text(posterior.variable) if isinstance(posterior.variable, Symbol) else "unknown"
    try:
        return parse_model([f"{name} ~ {answer}"]).priors[0].distribution
    except InputError:
        return None


def _density(answer: Any, posterior: Distribution) -> str:
    """`Beta(a, b)` stands for its density, `Beta(θ | a, b)`."""
    written = as_latex(answer)
    named = _NAMED.match(written)
    if named and find(named[1] or named[2]) and not _HAS_VARIABLE.search(written):
        written = rf"{named[0]}{latex(posterior.variable)} \mid {written[named.end() :]}"
    return f"${written}$"


def _same(mine: str, true: str, options: Options) -> Claim:
    """Infinite ends are compared by their spelling, since they cannot be evaluated.

    An answer with a name that the model lacks may be right in other notation, so it is undecided.
    """
    if mine == true or r"\infty" in (mine.strip("$-"), true.strip("$-")):
        verdict = Verdict.PROVED if mine == true else Verdict.REFUTED
        link = f"{mine.strip('$')} = {true.strip('$')}"
        return Claim(
            "", 1, 1, link, verdict, "the ranges differ" * (mine != true), sign=len(mine) - 1
        )
    claim = equal(mine, true, options)
    subjects = (condition.strip("$").split()[0] for condition in options.assume)
    known = {subject for subject in subjects if re.match(r"[A-Za-z]|\\(?!frac)", subject)}
    for name in claim.counterexample.at if claim.counterexample else ():
        if not {name, re.sub(r"_\{?\d+\}?$", "_{i}", name)} & known:
            reason = f"the model has no {name}; its names are {', '.join(sorted(known))}"
            return Claim("", 1, 1, claim.text, Verdict.UNCHECKED, reason, sign=claim.sign)
    return claim
