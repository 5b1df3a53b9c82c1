"""Results, conditions and models in the forms in which a handout prints them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

from sympy import Expr, Indexed, MatrixSymbol, Rational, Symbol, Tuple

from ....derive.derivation import Derivation, Line, Model, Proof, Step
from ....derive.notation import Label
from ....derive.printing import latex
from ....derive.vocabulary import Rule
from ....verify.derivation.records import Result
from ..document import Aligned, Math, Row, Text
from ..measure import width
from ..wording import Wording

LONGEST_LIST = 60
"""More observations than this are neither printed nor handed to the checker one by one."""

_WIDEST_EXACT = 9


def label(kind: str, of: Iterable[Any], given: Iterable[Any] = ()) -> str:
    """A name such as `p(θ | k)`, by its kind in `derive.printing.labels`."""
    return latex(Label(Symbol(kind), Tuple(*of), Tuple(*given)))


def kind_of(subject: Expr | None) -> str:
    return str(subject.args[0]) if isinstance(subject, Label) else ""


def is_explicit(subject: Expr) -> bool:
    """Whether a model alone tells the checker what this name means."""
    return kind_of(subject) in ("mean", "variance", "mode", "density", "probability")


def observed(model: Model) -> tuple[Any, ...]:
    """What a posterior is conditional on: `k`, or a whole sample `x`."""
    if model.observed is None:
        return ()
    return (Symbol(model.observed.name),)


def parents(model: Model, line: Line) -> list[Any]:
    """The unknowns that a line's distribution depends on."""
    distribution = line.distribution
    parts = (distribution.density, *distribution.parameters, *(distribution.support or ()))
    used = Tuple(*parts).free_symbols
    earlier = (other.distribution.variable for other in model.priors if other is not line)
    return [variable for variable in earlier if variable.free_symbols & used]


def is_named(line: Line) -> bool:
    return line.distribution.family is not None and not line.distribution.truncated


def density_name(model: Model, line: Line) -> str:
    return label("density", [line.distribution.variable], parents(model, line))


def declaration(model: Model, line: Line) -> Row:
    """`k | θ ~ Binomial(n, θ)`, or the density itself for a distribution with no name."""
    distribution = line.distribution
    if is_named(line):
        subject = label("given", [distribution.variable], parents(model, line))
        return Row(subject, rf"\sim {latex(distribution)}")
    sign = "=" if distribution.proper else r"\propto"
    return Row(density_name(model, line), f"{sign} {latex(distribution.density)}")


def support(line: Line) -> str:
    """Where a scalar variable lies, such as `0 < θ < 1`; empty for a vector or a matrix."""
    distribution = line.distribution
    if distribution.support is None:
        return ""
    variable, (low, high) = latex(distribution.variable), distribution.support
    if low.is_infinite and high.is_infinite:
        return rf"{variable} \in \mathbb{{{'Z' if distribution.discrete else 'R'}}}"
    if not distribution.discrete:
        if high.is_infinite:
            return f"{variable} > {latex(low)}"
        return f"{latex(low)} < " * (not low.is_infinite) + f"{variable} < {latex(high)}"
    if (high - low).is_Integer and high - low < 4:
        members = [latex(low + step) for step in range(high - low + 1)]
    else:
        members = [
            latex(low),
            latex(low + 1),
            r"\dots",
            *([] if high.is_infinite else [latex(high)]),
        ]
    return rf"{variable} \in \{{{', '.join(members)}\}}"


def declarations(model: Model) -> Iterator[str]:
    """A model's lines for the checker, with the range of each density that has no name."""
    for line in model.lines:
        row = declaration(model, line)
        yield f"{row.left} {row.right}"
        if not is_named(line) and support(line):
            yield support(line)


def assumed(derivation: Derivation, *expressions: Any, conditions: Sequence[Any] = ()) -> list[str]:
    """The domains and definitions behind some expressions, and these conditions."""
    whole: Any = Tuple(*expressions)
    return list(derivation.assume(Step(whole, whole, Rule.SIMPLIFY, conditions=tuple(conditions))))


def meanings(proofs: Iterable[Proof], every: bool) -> Iterator[str]:
    """Each proof's subject as a name for its first side. Unless `every`, only the inexplicit."""
    for proof in proofs:
        if proof.subject is not None and (every or not is_explicit(proof.subject)):
            yield f"{latex(proof.subject)} := {latex(proof.steps[0].left)}"


def number(value: int | Fraction) -> str:
    """A datum, as the decimal that it was typed as."""
    exact = Rational(value)
    return _terminating(exact, 15) or latex(exact)


def data_values(model: Model) -> dict[str, str]:
    """Each column's name and its values, unless they are too many to print."""
    shown = {}
    for name, values in model.data.items():
        single = len(values) == 1 and not (model.observed and model.observed.sample)
        listed = ", ".join(map(number, values[: LONGEST_LIST + 1]))
        shown[latex(Symbol(name))] = listed if single else f"({listed})"
    return shown if all(len(values) <= LONGEST_LIST for values in model.data.values()) else {}


def _terminating(exact: Any, digits: int) -> str | None:
    if not exact.is_Rational or 10**40 % exact.q or abs(exact.p) > 10**20:
        return None
    decimal = (Decimal(exact.p) / Decimal(exact.q)).normalize()
    return f"{decimal:f}" if exact.q == 1 or len(decimal.as_tuple().digits) <= digits else None


def rounded(value: Any, digits: int) -> str:
    """To so many significant digits, with its trailing zeros, as in a table."""
    decimal = Decimal(f"{Decimal(str(value)):.{digits - 1}e}")
    if -6 <= decimal.adjusted() < digits:
        return f"{decimal:f}"
    return rf"{decimal.scaleb(-decimal.adjusted()):f} \times 10^{{{decimal.adjusted()}}}"


def valued(result: Result, digits: int) -> str:
    """`= 7/11 ≈ 0.636`: the exact value where it is short, and the decimal where it adds to it."""
    exact: Any = result.exact
    short = exact is not None and width(latex(exact)) <= _WIDEST_EXACT
    parts = [f"= {latex(exact)}"] * short
    if not (short and exact.is_Integer):
        ends = exact is not None and _terminating(exact, digits)
        parts.append(f"= {ends}" if ends else rf"\approx {rounded(result.decimal(), digits)}")
    return " ".join(parts)


def conditions_text(conditions: Iterable[Any], words: Wording) -> Text:
    return words.listed([Math(latex(condition)) for condition in conditions])


def aligned(rows: Sequence[Row], words: Wording, result: bool = True) -> Aligned:
    """Rows that end a sentence."""
    last = replace(rows[-1], right=rows[-1].right + words.plain("join.display"))
    return Aligned((*rows[:-1], last), result)


def free_names(model: Model) -> list[Any]:
    """The model's symbols that have no line of their own, such as `a`, `b` and `n`."""
    parts = [
        part
        for line in model.lines
        for part in (line.distribution.density, *(line.distribution.support or ()))
    ]
    everything = Tuple(*parts, *(p for line in model.lines for p in line.distribution.parameters))
    taken = Tuple(*(line.distribution.variable for line in model.lines)).free_symbols
    taken |= {s for column in everything.atoms(Indexed) for s in column.free_symbols}
    names = (s for s in everything.free_symbols - taken if isinstance(s, Symbol | MatrixSymbol))
    return sorted(names, key=str)
