"""Results, conditions and models in the forms in which a handout prints them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

from sympy import Eq, Expr, Indexed, Integer, MatrixSymbol, Rational, Symbol, Tuple

from ....derive.derivation import Derivation, Law, Line, Model, Proof, Step
from ....derive.notation import Label
from ....derive.printing import latex
from ....derive.vocabulary import Rule
from ....verify.derivation.records import Result
from ..document import Aligned, Marker, Math, Row, Text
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


def variables(model: Model) -> list[Any]:
    return [line.distribution.variable for line in model.lines]


def parents(model: Model, line: Line) -> list[Any]:
    """The unknowns that a line's distribution depends on."""
    distribution = line.distribution
    parts = (distribution.density, *distribution.parameters, *(distribution.support or ()))
    used = Tuple(*parts).free_symbols
    earlier = (other.distribution.variable for other in model.priors if other is not line)
    return [variable for variable in earlier if variable.free_symbols & used]


def is_named(line: Line | Law) -> bool:
    return line.distribution.family is not None and not line.distribution.truncated


def speaks_for_itself(model: Model) -> bool:
    """Whether the checker can soon work out E, Var and p from the model's lines alone."""
    return len(model.priors) == 1 and all(map(is_named, model.lines))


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


def stated(model: Model, line: Line, words: Wording) -> Text:
    """A line within a sentence. A density with no name needs its range beside it."""
    row = declaration(model, line)
    shown = Math(f"{row.left} {row.right}")
    if is_named(line) or not support(line):
        return (shown,)
    return words("join.range", density=shown, range=Math(support(line)))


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
    """A model's lines for the checker, with the size of each vector or matrix."""
    for line in model.lines:
        row = declaration(model, line)
        density = f"{row.left} := {latex(line.distribution.density)}"
        yield f"{row.left} {row.right}" if is_named(line) else density
        if (variable := line.distribution.variable).is_Matrix:
            rows, across = map(latex, variable.shape)
            size = rows if across == "1" else rf"{rows} \times {across}"
            yield rf"{latex(variable)} \in \mathbb{{R}}^{{{size}}}"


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


def columns(model: Model) -> dict[str, tuple[int | Fraction, ...]]:
    """Observations, covariates and matrices. Other given values are already in the lines."""
    if model.observed is None:
        return {}
    density = model.observed.distribution.density
    names = {model.observed.name, *(str(cell.base) for cell in density.atoms(Indexed))}
    names |= {matrix.name for matrix in _matrices(model)}
    return {name: values for name, values in model.data.items() if name in names}


def data_values(model: Model) -> dict[str, str]:
    """Each column's name and its values, unless they are too many to print."""
    given = columns(model)
    if model.observed is None or any(len(values) > LONGEST_LIST for values in given.values()):
        return {}
    observed = model.observed
    variable: Any = observed.distribution.variable
    across = {matrix.name: matrix.cols for matrix in _matrices(model)}
    shown = {}
    for name, values in given.items():
        entries = [number(value) for value in values]
        if name == observed.name and observed.sample and variable.is_Matrix:
            for place, row in enumerate(_rows(entries, variable.rows), 1):
                shown[latex(Symbol(f"{name}[{place}]"))] = f"({', '.join(row)})"
        elif across.get(name, 1) > 1:
            rows = r" \\ ".join(" & ".join(row) for row in _rows(entries, int(across[name])))
            shown[latex(Symbol(name))] = rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"
        else:
            single = len(entries) == 1 and not observed.sample
            shown[latex(Symbol(name))] = entries[0] if single else f"({', '.join(entries)})"
    return shown


def _matrices(model: Model) -> set[MatrixSymbol]:
    return Tuple(*(line.distribution.density for line in model.lines)).atoms(MatrixSymbol)


def _rows(entries: list[str], length: int) -> list[list[str]]:
    return [entries[start : start + length] for start in range(0, len(entries), length)]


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
    parts = [f"= {latex(exact)}"] if short else []
    if not (short and isinstance(exact, Integer)):
        ends = exact is not None and _terminating(exact, digits + 1)
        parts.append(f"= {ends}" if ends else rf"\approx {rounded(result.decimal(), digits)}")
    return " ".join(parts)


def conditions_text(conditions: Iterable[Any], words: Wording) -> Text:
    """An equation among them is marked, or the checker would take it for an identity."""
    return words.listed(
        [(*[Marker("ignore")] * isinstance(c, Eq), Math(latex(c))) for c in conditions]
    )


def aligned(rows: Sequence[Row], words: Wording, result: bool = True) -> Aligned:
    """Rows that end a sentence, with a comma wherever a new formula follows."""
    marks = [words.plain("join.between") * bool(row.left) for row in rows[1:]]
    marked = zip(rows, [*marks, words.plain("join.display")], strict=True)
    return Aligned(tuple(replace(row, right=row.right + mark) for row, mark in marked), result)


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
